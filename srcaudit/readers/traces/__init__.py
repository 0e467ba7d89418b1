"""One run of an application, from any tracing tool: its question, its answer and what its spans fetched."""
