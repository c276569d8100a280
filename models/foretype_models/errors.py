"""The error that is shown to the user."""


class ForetypeError(Exception):
    """Bad input. The message is one line, written for the user."""
