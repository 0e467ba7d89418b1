"""Rows in any layout, as rows in the record layout: recognising columns, `--map` and `--metric`."""
