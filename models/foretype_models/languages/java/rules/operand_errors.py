"""Finds the operands that an operator, a cast, an index or a `for` loop certainly cannot take."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.code import looks_like_type
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.assignability import is_assignable, is_primitive, may_be_cast
from foretype_models.languages.java.types.conversions import element_of
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.expressions import BOOLEAN, Value
from foretype_models.languages.java.types.operators import ASSIGNMENTS
from foretype_models.text.tokens import is_word

_ANY_NUMBER, _ITERABLE = TypeRef("double"), TypeRef("java.lang.Iterable")
_ON_NUMBERS = ("-", "*", "/", "%", "<", ">", "<=", ">=", "-=", "*=", "/=", "%=")
# What ends an operand of `&&`, of `==`, and of a prefix operator.
_AROUND_LOGIC = (*ASSIGNMENTS, ",", ";", "}", "?", ":", "->", "&&", "||", "return", "assert", "yield")
_AROUND_EQUALITY = (*_AROUND_LOGIC, "==", "!=", "&", "|", "^")
_AROUND_UNARY = (*_AROUND_EQUALITY, *_ON_NUMBERS, "+", "<<", "instanceof")


def operand_errors(inference: TypeInference, first: int) -> Iterator[int]:
    """The first token that makes each such expression wrong, from `first` on. Unfinished operands pass."""
    code = inference.code
    for at in range(code.statement_start(first), code.end):
        is_bracket = code.tokens[at] in "<>" and (at in code.closer or at in code.opener)
        if is_word(code.tokens[at]) or is_bracket or inference.blocks.is_case_label(at):
            continue
        if at >= first and _refuses_left(inference, at):
            yield at
        elif first < (end := _operand_end(inference, at)) < code.end and _refuses_right(inference, at, end):
            yield at + 1


def _refuses_left(inference: TypeInference, at: int) -> bool:
    code, token = inference.code, inference.code.tokens[at]
    is_condition = token == "?" and code.tokens[at - 1] not in ("<", ",")
    if token in ("&&", "||") or is_condition:
        return inference.fits(code.after_last(_AROUND_LOGIC, at), at, BOOLEAN) is False
    if token not in (*_ON_NUMBERS, "++", "--", "[") or code.tokens[at - 1] == "}":
        return False
    if not (left := _sure(inference.before(at))):
        return False
    if token == "[":
        return code.tokens[at + 1] != "]" and not left.dimensions and bool(inference.resolver.find(left.name))
    is_cast = code.tokens[code.chain_start(at) - 1] in (")", ".")
    return not is_cast and is_assignable(inference.resolver, left, _ANY_NUMBER) is False


def _operand_end(inference: TypeInference, at: int) -> int:
    """Just past the operand to the right of a token. 0 if the token takes none that is judged."""
    code, token = inference.code, inference.code.tokens[at]
    if token in ("&&", "||", "==", "!="):
        return code.next_of(_AROUND_LOGIC if token in ("&&", "||") else _AROUND_EQUALITY, at + 1)
    if token == "+=" or (token == ":" and _is_loop_colon(inference, at)):
        return code.next_of((",", ";"), at)
    if token not in ("!", *_ON_NUMBERS) and not _cast_ending_at(inference, at):
        return 0
    end = code.next_of(_AROUND_UNARY, at + 1)
    return 0 if end in code.closer else end  # it has stopped at type arguments


def _refuses_right(inference: TypeInference, at: int, end: int) -> bool:
    token, resolver = inference.code.tokens[at], inference.resolver
    if token in ("==", "!="):
        return not _may_equal(inference, (inference.code.after_last(_AROUND_EQUALITY, at), at), (at + 1, end))
    if not (right := _sure(inference.between(at + 1, end))):
        return False
    if cast := _cast_ending_at(inference, at):
        return not may_be_cast(resolver, right, cast)
    if token == ":":
        return not _may_loop(inference, at, right)
    if token == "+=" and not ((left := _sure(inference.before(at))) and is_primitive(left)):
        return False
    return is_assignable(resolver, right, BOOLEAN if token in ("!", "&&", "||") else _ANY_NUMBER) is False


def _may_equal(inference: TypeInference, *sides: tuple[int, int]) -> bool:
    types = [it for side in sides if (it := _sure(inference.between(*side)))]
    if any(inference.code.tokens[slice(*side)] == ["null"] for side in sides):
        return not any(map(is_primitive, types))
    return len(types) < 2 or may_be_cast(inference.resolver, *types)


def _cast_ending_at(inference: TypeInference, at: int) -> TypeRef | None:
    code = inference.code
    written = code.type_before(at) if code.tokens[at] == ")" and is_word(code.tokens[at + 1]) else None
    if not written or code.opener.get(at) != written[1] - 1 or not looks_like_type(written[0]):
        return None
    is_cast = inference.blocks.role(written[1] - 1) == "group"
    return inference.environment.qualify(written[0], at) if is_cast else None


def _is_loop_colon(inference: TypeInference, at: int) -> bool:
    variable = inference.environment.variable_declared(at - 1)
    return variable is not None and inference.code.tokens[inference.code.parent[at] - 1] == "for"


def _may_loop(inference: TypeInference, colon: int, source: TypeRef) -> bool:
    resolver, variable = inference.resolver, inference.environment.variable_declared(colon - 1)
    if not (element := element_of(resolver, source)):
        return is_assignable(resolver, source, _ITERABLE) is not False
    declared = _sure(inference.of_variable(variable)) if variable else None
    return not declared or is_assignable(resolver, element, declared) is not False


def _sure(value: Value | None) -> TypeRef | None:
    return value.type if value and value.exact and value.form == "value" else None
