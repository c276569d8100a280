"""Tells literals that may be credentials, which must not be offered outside the file that holds them."""

import re

from foretype_models.text.pieces import PIECE

_SECRET_PIECES = re.compile(
    r"(?:pass(?:word|wd|phrase|code)?|pwd?|secret|token|credential|cred|auth|authorization|bearer|salt|pin"
    r"|otp|key|apikey|cert|signature|session|cookie|dsn|webhook)s?|.*(?:password|passwd|secret|token|apikey).*"
)
_SECRET_SHAPE = re.compile(
    r"-----BEGIN|://[^/\s:@]*:[^/\s]*@"  # a key in PEM, a password in a URL
    r"|\b(?:AKIA|ASIA|AIza|eyJ|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|[sr]k[-_])[\w-]{6}"
    r"|(?i:password|passwd|pwd|secret|token|key)\w*\\?[\"']?\s*[=:]\s*\\?[\"']?[^\s\"'\\]"
    r"|\b(?:Bearer|Basic) \S{6}|\d{12}"
)
_RUN = re.compile(r"[A-Za-z0-9+/=_-]{12,}")
_REACH = 300  # characters of a statement that are read on each side


def may_be_credential(text: str, start: int, end: int) -> bool:
    """Whether the literal text[start:end] looks like one, or its statement names one."""
    literal = text[start:end]
    if _SECRET_SHAPE.search(literal) or any(map(_looks_random, _RUN.findall(literal))):
        return True
    before = re.split(r";[ \t]*[\r\n]", text[max(start - _REACH, 0) : start])[-1]
    after = re.split(r"[\r\n]", text[end : end + _REACH])[0]
    return any(_SECRET_PIECES.fullmatch(piece.lower()) for piece in PIECE.findall(f"{before} {after}"))


def _looks_random(run: str) -> bool:
    """Random letters and digits fall into far shorter pieces than words do, or into one with no end."""
    pieces = PIECE.findall(run)
    return len(run) < 4 * len(pieces) or any(len(piece) >= 20 for piece in pieces)
