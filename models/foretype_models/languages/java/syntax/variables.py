"""The variables that a declaration's code declares, and how far each is in scope."""

from dataclasses import dataclass, replace

from foretype_models.languages.java.syntax.blocks import STATEMENT_HOLDERS, Blocks
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.pattern_scope import pattern_scope
from foretype_models.languages.java.syntax.statements import last_token
from foretype_models.text.symbols import Kind
from foretype_models.text.tokens import FIXED_TOKENS, START, is_name
from foretype_models.text.written_types import ends_a_type, type_ending_at

_FIXED = frozenset(FIXED_TOKENS)
_BEFORE_A_STATEMENT = (START, ";", "{", "}", ":")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    kind: Kind
    written: TypeRef | None  # None for `var`, a multi-catch and a lambda's bare parameter
    at: int
    since: int  # past its own initialiser
    scope: tuple[range, ...]  # a pattern's may have gaps
    arrow: int | None = None  # that of the lambda whose parameter it is
    is_pattern: bool = False
    alternatives: tuple[TypeRef, ...] = ()  # the types of a multi-catch

    def is_in_scope(self, at: int) -> bool:
        return any(at in each for each in self.scope)

    def reaches(self, at: int) -> bool:
        """Whether it is in scope and has a value."""
        return at >= self.since and self.is_in_scope(at)


def variables_in(blocks: Blocks) -> list[Variable]:
    """Every variable that the code declares, in order."""
    code, tokens = blocks.code, blocks.code.tokens
    found: list[Variable] = []
    latest: dict[int, Variable] = {}  # by bracket: the one that a comma may continue
    for at in range(code.end):
        if tokens[at] in _FIXED:
            if tokens[at] == "->" and not blocks.is_case_label(at):
                found += _bare_parameters(blocks, at)
        elif ends_a_type(tokens[at - 1]):
            if variable := _declared_at(blocks, at):
                found.append(variable)
                latest[code.parent[at]] = variable
        elif tokens[at - 1] == "," and tokens[at + 1] in ("=", ",", ";", "["):
            first = latest.get(code.parent[at])
            if first and first.kind == "local" and not first.is_pattern and first.since == at - 1:
                since, scope = code.next_of((",", ";"), at), (range(at + 1, first.scope[0].stop),)
                shared = first.written and code.type_before(first.at)
                written = _with_brackets(code, shared[0], at) if shared else first.written
                latest[code.parent[at]] = Variable(tokens[at], "local", written, at, since, scope)
                found.append(latest[code.parent[at]])
    return [variable for variable in found if variable.name != "_"]


def type_declared_at(blocks: Blocks, at: int) -> TypeRef | None:
    """The type as written, if the name at a position is being declared: a variable, field or method."""
    code, tokens = blocks.code, blocks.code.tokens
    found = code.type_before(at) if type_ending_at(tokens, at) else None
    if not found:
        return None
    written, start = found
    if tokens[start - 1] in ("instanceof", "final"):
        return written
    opener = code.parent[start]
    role = blocks.role(opener)
    if tokens[start - 1] == "case":
        return None if written.name.isupper() and at == code.end else written
    if role in ("parameters", "lambda_parameters", "resources"):
        first = code.after_last((",", ";", "|") if role != "resources" else (";", "|"), start)
    elif role == "type" or role in STATEMENT_HOLDERS:
        first = code.after_last(_BEFORE_A_STATEMENT if role == "switch" else (";", "}"), start)
    else:  # only the token after the name tells a record pattern's part or a lambda's parameter
        return written if at < code.end and tokens[start - 1] in ("(", ",") else None
    first = code.past_modifiers(first)
    if tokens[first] == "<" and first in code.closer:
        first = code.past_modifiers(code.closer[first] + 1)
    # A statement above may lack its semicolon.
    resumes = role in STATEMENT_HOLDERS and tokens[at + 1] == "=" and tokens[start - 1] not in ("new", "@")
    return written if first == start or resumes else None


def _declared_at(blocks: Blocks, at: int) -> Variable | None:
    code, tokens = blocks.code, blocks.code.tokens
    opener = code.parent[at]
    role = blocks.role(opener)
    written = type_declared_at(blocks, at) if tokens[at + 1] not in ("(", ".") else None
    typed = code.type_before(at)
    if not written or not typed:
        return None
    before = tokens[typed[1] - 1 - (tokens[typed[1] - 1] == "final")]
    name, known = tokens[at], None if written.name == "var" else _with_brackets(code, written, at)
    if before in ("instanceof", "case") or role in ("call", "group"):
        return Variable(name, "local", known, at, at + 1, tuple(pattern_scope(blocks, at)), is_pattern=True)
    if role == "type":
        return None
    if role == "lambda_parameters":
        return _lambda_parameter(code, at, known, code.closer[opener] + 1)
    until = code.closer[opener]
    if role in ("parameters", "resources") and until < code.end:
        until = code.statement_end(until + 1) if role == "parameters" else last_token(code, until + 1)
    scope = (range(at + 1, until + 1),)
    if before == "|":
        ends = [it for it in code.level(opener + 1, at) if tokens[it] == "|"]
        caught = tuple(found[0] for end in (*ends, at) if (found := code.type_before(end)))
        return Variable(name, "parameter", None, at, at + 1, scope, alternatives=caught)
    if role == "parameters" or tokens[opener - 1] == "catch":
        return Variable(name, "parameter", known, at, at + 1, scope)
    since = code.next_of((",", ";"), at)
    since += since == code.end
    return Variable(
        name, "local", known, at, since, (range(since, until + 1),) if tokens[at + 1] == ":" else scope
    )


def _with_brackets(code: Code, written: TypeRef, at: int) -> TypeRef:
    """Adds the dimensions that follow a name, as in `int a[]`."""
    while code.tokens[at + 1] == "[" and code.tokens[at + 2] == "]":
        written, at = replace(written, dimensions=written.dimensions + 1), at + 2
    return written


def _lambda_parameter(code: Code, at: int, written: TypeRef | None, arrow: int) -> Variable:
    scope = (range(at + 1, code.next_of((",", ";"), arrow) + 1),)
    return Variable(code.tokens[at], "parameter", written, at, at + 1 if written else arrow, scope, arrow)


def _bare_parameters(blocks: Blocks, arrow: int) -> list[Variable]:
    code = blocks.code
    opener = code.opener.get(arrow - 1)
    ranges = [(arrow - 1, arrow)] if opener is None else code.items(opener)
    return [
        _lambda_parameter(code, start, None, arrow)
        for start, end in ranges
        if end == start + 1 and is_name(code.tokens[start])
    ]
