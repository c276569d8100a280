"""The errors that end a measurement."""

from typing import Any


class BenchmarkError(Exception):
    """A measurement cannot go on. Its text is what the user sees."""


class ResponseError(BenchmarkError):
    """A server answered a request with an error."""

    def __init__(self, error: dict[str, Any]) -> None:
        super().__init__(error["message"])
        self.code: int = error["code"]
