"""The error that is shown to the user."""


class ForetypeError(Exception):
    """Bad input. The message is one line, written for the user."""


class TooDeepError(Exception):
    """A text is past a limit that keeps its analysis quick, or its types inherit in a circle."""
