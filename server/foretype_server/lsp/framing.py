"""Cuts a stream into messages. A wrong or missing `Content-Length` costs that one message at most."""

import re
from collections.abc import Callable, Iterator

MAX_MESSAGE_BYTES = 16_000_000  # room for the largest document served, with every character escaped
SKIPPED_WARNING = (
    f"A message of over {MAX_MESSAGE_BYTES / 1e6:g} MB was skipped. "
    "Its document gets no completions until it is smaller and opened again."
)

# JSON has no bare line break within a string, so this is never a part of a sound body.
_HEADER = re.compile(
    rb"content-length:[ \t]{0,8}(\d{1,20})[ \t]{0,8}\r?\n(?:[\w-]{1,40}:[^\r\n]{0,200}\r?\n){0,8}\r?\n",
    re.IGNORECASE,
)
_URI = re.compile(rb'"uri"\s*:\s*("(?:[^"\\]|\\.)*")')
_CLOSING = b'{"jsonrpc":"2.0","method":"textDocument/didClose","params":{"textDocument":{"uri":%s}}}'
_LONGEST_HEADER = 2048
_BLOCK = 1 << 16


def messages(read_some: Callable[[int], bytes], on_skipped: Callable[[], None]) -> Iterator[bytes]:
    """Yields the bodies. One ends at its stated length or at the next header, whichever comes first.

    A body over the limit is replaced by the closing of its document, or later edits would land in a stale
    text.
    """
    pending = bytearray()
    while True:
        while not (header := _HEADER.search(pending)):
            del pending[:-_LONGEST_HEADER]
            if not (block := read_some(_BLOCK)):
                return
            pending += block
        length, searched, dropped = int(header[1]), 0, 0
        del pending[: header.end()]
        while not (following := _HEADER.search(pending, searched)) and len(pending) + dropped < length:
            if len(pending) + dropped > MAX_MESSAGE_BYTES and len(pending) > 2 * _BLOCK:
                dropped += len(pending) - 2 * _BLOCK
                del pending[_BLOCK:-_BLOCK]
            searched = max(len(pending) - _LONGEST_HEADER, 0)
            if not (block := read_some(_BLOCK)):
                return
            pending += block
        end = min(length - dropped, following.start() if following else len(pending))
        if end + dropped > MAX_MESSAGE_BYTES:
            on_skipped()
            # All but its one long text lies at the body's start and end.
            if uri := _URI.search(pending[:_BLOCK] + pending[end - _BLOCK : end]):
                yield _CLOSING % uri[1]
        else:
            yield bytes(pending[:end])
        # A length that is a little too long has taken the start of the next header.
        del pending[: following.start() if following else max(end - _LONGEST_HEADER, 0)]
