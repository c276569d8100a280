"""Finds the expressions of some code whose types are certainly wrong."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.assignability import is_assignable, is_primitive
from foretype_models.languages.java.types.conversions import function_type, unboxed
from foretype_models.languages.java.types.expectations import TypeInference

_LEADS = ("=", "return", "throw")


def type_errors(inference: TypeInference, first: int) -> Iterator[int]:
    """Where each wrong value starts, of those that end at `first` or later. Unfinished ones pass."""
    code, blocks, tokens = inference.code, inference.blocks, inference.code.tokens
    for at in range(first, code.end):
        if tokens[at] == "->" and not blocks.is_case_label(at) and _has_wrong_result(inference, at):
            yield at + 1
        if tokens[at] in (":", "->", ",") and blocks.is_case_label(at) and _is_wrong_label(inference, at - 1):
            yield at - 1
        if tokens[at] not in (";", ",", ")", "}"):
            continue
        opener = code.parent[at]
        role, start = blocks.role(opener), code.after_last((*_LEADS, ";", ",", "}"), at)
        if role == "call":
            if tokens[at] == ")" and inference.is_applicable(opener) is False:
                yield start
        elif role == "array":
            is_item = start < at and blocks.role(code.parent[opener]) != "annotation"
            yield from [start] if is_item and _is_wrong(inference, start, at) else ()
        elif role != "annotation" and (role == "condition" or tokens[start - 1] in _LEADS):
            yield from [start] if _is_wrong(inference, start, at) else ()
    opener = code.parent[code.end]
    if (
        tokens[code.end - 1] == ","
        and blocks.role(opener) == "call"
        and inference.is_applicable(opener) is False
    ):
        yield code.after_last((",",), code.end - 1)


def _is_wrong_label(inference: TypeInference, at: int) -> bool:
    """Whether a label of one token cannot be the value that is switched on."""
    code = inference.code
    value = inference.switched_on(code.parent[at]) if code.tokens[at - 1] in ("case", ",") else None
    if not value or not value.exact or not (is_primitive(value.type) or value.type.name.startswith("java.")):
        return False
    is_enum = (declared := inference.resolver.find(value.type.name)) and declared.kind == "enum"
    return not is_enum and inference.fits(at, at + 1, value.type) is False


def _has_wrong_result(inference: TypeInference, arrow: int) -> bool:
    """Only a primitive result is judged, as a predicate's. Any other may be inferred from the lambda."""
    code = inference.code
    start, end = code.opener.get(arrow - 1, arrow - 1), code.next_of((",", ";"), arrow)
    target = inference.expected_at(start)
    is_sure = target.exact and len(target.types) == 1 and end < code.end and code.tokens[arrow + 1] != "{"
    function = function_type(inference.members, target.types[0]) if is_sure else None
    if not function or not is_primitive(function.result) or function.result.name == "void":
        return False
    return inference.fits(arrow + 1, end, function.result) is False


def _is_wrong(inference: TypeInference, start: int, end: int) -> bool:
    expected = inference.expected_at(start)
    if not expected.exact or len(expected.types) != 1:
        return False
    [wanted] = expected.types
    if start == end or wanted.name == "void":  # `return;`
        return (start == end) != (wanted.name == "void")
    return _misfits(inference, start, end, wanted)


def _misfits(inference: TypeInference, start: int, end: int, wanted: TypeRef) -> bool:
    code = inference.code
    if inference.fits(start, end, wanted) is False:
        return True
    question = code.next_of(("?", "->", ";", ","), start)
    # The numbers in the arms of a `?:` are promoted before they are boxed.
    if question < end and code.tokens[question] == "?" and unboxed(wanted) == wanted:
        colon = code.colon_of(question)
        return any(_misfits(inference, *arm, wanted) for arm in ((question + 1, colon), (colon + 1, end)))
    return end == start + 1 and _is_declared_otherwise(inference, start, wanted)


def _is_declared_otherwise(inference: TypeInference, at: int, wanted: TypeRef) -> bool:
    """Judges a variable, whose type is not inferred: a `List<Integer>` is no `List<Number>` or `T`."""
    resolver, variable = inference.resolver, inference.environment.variable(inference.code.tokens[at], at)
    value = None if variable and not variable.written else inference.before(at + 1)
    if not value or not value.exact:
        return False
    if wanted.name in inference.environment.type_variables(at):
        return resolver.find(value.type.name) is not None
    bound = inference.as_receiver(value, at)
    if bound != value:
        return bound.exact and is_assignable(resolver, bound.type, wanted) is False
    actual = resolver.as_ancestor(value.type, wanted.name)
    return any(
        ours.name != theirs.name or ours.wildcard
        for ours, theirs in zip(actual.arguments if actual else (), wanted.arguments, strict=False)
        if not (theirs.wildcard or theirs.guessed) and resolver.find(ours.name) and resolver.find(theirs.name)
    )
