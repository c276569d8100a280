"""A source file as it is stored: its bytes as text, and its name."""

from codecs import BOM_UTF8

MAX_SOURCE_BYTES = 2_000_000


def decode(data: bytes, encoding: str = "utf-8") -> str:
    """A file's text. Bytes that the encoding lacks become U+FFFD, which matters only in a name."""
    return data.decode("utf-8-sig" if data.startswith(BOM_UTF8) else encoding, "replace")


def stem_of(key: str) -> str:
    """A file's name without its suffix, which is often the name of what it declares."""
    return key.rpartition("/")[2].rsplit(".", 1)[0]
