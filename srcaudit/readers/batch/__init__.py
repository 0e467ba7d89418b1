"""What spans the rows of a batch: ids, flags, joins and skipped records."""
