"""One result, a renderer per format."""
