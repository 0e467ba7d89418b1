"""Where mentions are looked up."""
