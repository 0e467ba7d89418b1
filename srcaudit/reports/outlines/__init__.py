"""What each kind of result says, whatever the format."""
