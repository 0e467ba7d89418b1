"""The records of a source: objects, table rows and runs of key-value lines, each with its labelled cells."""
