"""FiQA-style benchmark runs."""
