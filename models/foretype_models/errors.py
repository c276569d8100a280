class ForetypeError(Exception):
    """Bad input. The message is one line, written for the user."""
