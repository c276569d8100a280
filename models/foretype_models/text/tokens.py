"""The tokens that the models tell apart, in every language. Any other token is a name."""

START, STRING, CHARACTER, NUMBER, STRAY = "<start>", "<string>", "<char>", "<number>", "<stray>"
PLACEHOLDERS = (START, STRING, CHARACTER, NUMBER, STRAY)
KEYWORDS = tuple(
    """abstract assert boolean break byte case catch char class const continue default do double else
    enum extends false final finally float for goto if implements import instanceof int interface long
    native new null package private protected public return short static strictfp super switch
    synchronized this throw throws transient true try void volatile while""".split()  # noqa: SIM905
)
# `>` is always emitted singly, because `>>` closes two generics far more often than it shifts.
OPERATORS = tuple(
    """<<= ... -> :: ++ -- && || << += -= *= /= %= &= |= ^= != == <= >=
    ( ) { } [ ] ; , . @ = > < ! ~ ? : + - * / & | ^ %""".split()  # noqa: SIM905
)
FIXED_TOKENS = (*PLACEHOLDERS, *KEYWORDS, *OPERATORS, "0", "1")
"""Every token that is not a name. Checkpoints number them in this order."""
FIXED_INDEX = {token: index for index, token in enumerate(FIXED_TOKENS)}
NAME_CLASS = len(FIXED_TOKENS)
"""A token's class is its index among the fixed tokens, or this one for any name."""

BLANK, LINE_BREAK = " ", "\n"
PLAIN_MARKS = {
    LINE_BREAK: START,
    BLANK: STRAY,
    **dict.fromkeys("\"'`", STRING),
    **dict.fromkeys("#\\", CHARACTER),
}
"""The tokens besides names that only plain languages have, and the placeholder whose kind each borrows."""

_FIXED = frozenset((*FIXED_TOKENS, *PLAIN_MARKS))
_KEYWORDS = frozenset(KEYWORDS)


def is_name(token: str) -> bool:
    return token not in _FIXED


def is_word(token: str) -> bool:
    """Whether a token is a name or a keyword: something that a list can offer."""
    return token not in _FIXED or token in _KEYWORDS
