"""Finds the expressions of some code whose types are certainly wrong."""

from collections.abc import Iterator

from foretype_models.java.types.expectations import TypeInference

_LEADS = ("=", "return", "throw")


def type_errors(inference: TypeInference, first: int) -> Iterator[int]:
    """Where each wrong value starts, of those that end at `first` or later. Unfinished ones pass."""
    code, blocks, tokens = inference.code, inference.blocks, inference.code.tokens
    for at in range(first, code.end):
        if tokens[at] == "[" and tokens[at - 1] == ")":
            value = inference.before(at)
            if (
                value
                and value.exact
                and not value.type.dimensions
                and inference.resolver.find(value.type.name)
            ):
                yield at
        if tokens[at] not in (";", ",", ")"):
            continue
        opener = code.parent[at]
        role, start = blocks.role(opener), code.after_last((*_LEADS, ";", ",", "}"), at)
        if role == "call":
            if tokens[at] == ")" and inference.is_applicable(opener) is False:
                yield start
        elif role != "annotation" and (role == "condition" or tokens[start - 1] in _LEADS):
            yield from [start] if _is_wrong(inference, start, at) else ()
    opener = code.parent[code.end]
    if (
        tokens[code.end - 1] == ","
        and blocks.role(opener) == "call"
        and inference.is_applicable(opener) is False
    ):
        yield code.after_last((",",), code.end - 1)


def _is_wrong(inference: TypeInference, start: int, end: int) -> bool:
    expected = inference.expected_at(start)
    if not expected.exact or len(expected.types) != 1:
        return False
    [wanted] = expected.types
    if start == end or wanted.name == "void":  # `return;`
        return (start == end) != (wanted.name == "void")
    return inference.fits(start, end, wanted) is False
