"""Files in, records and documents out."""
