"""The conventional forms of a name: its accessors, its plural and its singular."""

from functools import lru_cache

from foretype_models.text.pieces import capitalised, pieces_of

STORING_PREFIXES = ("set", "with", "add")
ACCESSOR_PREFIXES = ("get", "is", "has", *STORING_PREFIXES)

# (singular, plural): the first pair whose ending fits applies.
_ENDINGS = (
    *(("child", "children"), ("person", "people"), ("woman", "women"), ("leaf", "leaves")),
    *(("index", "indices"), ("vertex", "vertices"), ("matrix", "matrices")),
    *(("status", "statuses"), ("alias", "aliases"), ("cache", "caches")),
    *(("movie", "movies"), ("cookie", "cookies")),
    *((f"{vowel}y", f"{vowel}ys") for vowel in "aeou"),
    *((ending, f"{ending}es") for ending in ("ss", "sh", "ch", "x")),
    ("y", "ies"),
    ("", "s"),
)


def split_accessor(name: str) -> tuple[str, tuple[str, ...]]:
    """The prefix, or "" if there is none, and the other pieces: `getFullName` is get, and full, name."""
    pieces = pieces_of(name)
    return (pieces[0], pieces[1:]) if len(pieces) > 1 and pieces[0] in ACCESSOR_PREFIXES else ("", pieces)


def unprefixed(variable: str) -> str:
    """A variable's name, less a letter such as that of `mTitle`."""
    return variable[1:] if variable[0].islower() and variable[1:2].isupper() else variable


def plural(name: str) -> str:
    found = _with_ending(name, 0)
    return f"{name}es" if found == f"{name}s" and name.endswith("s") else found


@lru_cache(maxsize=1 << 12)
def singular(name: str) -> str:
    """Empty if the name is no plural."""
    return _with_ending(name, 1)


def _with_ending(name: str, number: int) -> str:
    """Swaps the name's ending for the other one of its pair."""
    for pair in _ENDINGS:
        ending, other = pair[number], pair[1 - number]
        for old, new in ((ending, other), (capitalised(ending), capitalised(other))):
            if name.endswith(old):
                return name.removesuffix(old) + new
    return ""
