"""Translates the name of a Java charset into that of a Python codec."""

import codecs
import re
from contextlib import suppress

_ALIASES = {"windows-31j": "cp932", "euc_cn": "gb2312", "big5-hkscs": "big5hkscs", "macroman": "mac-roman"}
_SAMPLE = "class A { char c = '\\u0041' + 1; }"


def codec_of(charset: str) -> str:
    """UTF-8 where the name is missing or names no encoding of source files."""
    name = charset.strip().lower().removeprefix("x-")
    with suppress(LookupError, ValueError):
        codec = codecs.lookup(_ALIASES.get(name) or re.sub(r"^(?:windows-|ms)(?=\d)", "cp", name)).name
        # Python also has codecs that escape, compress or spell host names.
        is_plain = _SAMPLE.encode(codec) == _SAMPLE.encode() and codec not in ("idna", "raw-unicode-escape")
        if codec.startswith("utf-16") or (is_plain and codec != "ascii"):
            return codec
    return "utf-8"
