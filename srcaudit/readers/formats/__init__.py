"""A module per file format. `tables` picks among those that hold rows."""
