"""What Java declares, and what that says about a place in a file."""
