"""The variables that a declaration's code declares, and how far each is in scope."""

from dataclasses import dataclass, replace

from foretype_models.java.syntax.blocks import STATEMENT_HOLDERS, Blocks
from foretype_models.java.syntax.code import ROOT, ends_a_type, looks_like_type
from foretype_models.java.syntax.declarations import Kind, TypeRef
from foretype_models.text.lexer import FIXED_TOKENS, START, is_name

_FIXED = frozenset(FIXED_TOKENS)
_BEFORE_A_STATEMENT = (START, ";", "{", "}", ":")


@dataclass(frozen=True, slots=True)
class Variable:
    name: str
    kind: Kind
    written: TypeRef | None  # None for `var` and for a lambda's bare parameter
    at: int
    since: int  # past its own initialiser
    until: int
    arrow: int | None = None  # that of the lambda whose parameter it is
    is_pattern: bool = False
    gap: range = range(0)  # where it is out of scope after all: the body of `if (!(o instanceof T t))`

    def reaches(self, at: int) -> bool:
        return self.since <= at <= self.until and at not in self.gap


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
        elif tokens[at - 1] == "," and tokens[at + 1] in ("=", ",", ";"):
            first = latest.get(code.parent[at])
            if first and first.kind == "local" and first.since == at - 1:
                since = code.next_of((",", ";"), at)
                latest[code.parent[at]] = replace(first, name=tokens[at], at=at, since=since)
                found.append(latest[code.parent[at]])
    return [variable for variable in found if variable.name != "_"]


def type_declared_at(blocks: Blocks, at: int) -> TypeRef | None:
    """The type as written, if the name at a position is being declared: a variable, field or method."""
    code, tokens = blocks.code, blocks.code.tokens
    found = code.type_before(at)
    if not found or not looks_like_type(found[0]):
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
    after = at + 1
    while tokens[after] == "[" and tokens[after + 1] == "]":
        written, after = replace(written, dimensions=written.dimensions + 1), after + 2
    name, known = tokens[at], None if written.name == "var" or before == "|" else written
    if before in ("instanceof", "case") or role in ("call", "group"):
        until, gap = _pattern_scope(blocks, at)
        return Variable(name, "local", known, at, at + 1, until, is_pattern=True, gap=gap)
    if role == "type":
        return None
    if role == "lambda_parameters":
        arrow = code.closer[opener] + 1
        return Variable(name, "parameter", known, at, at + 1, code.next_of((",", ";"), arrow), arrow)
    until = code.closer[opener]
    if role in ("parameters", "resources") and until < code.end:
        until = code.statement_end(until + 1)
        while tokens[until + 1] == "else" and tokens[opener - 1] == "for":
            until = code.statement_end(until + 1)
    if role == "parameters" or tokens[opener - 1] == "catch":
        return Variable(name, "parameter", known, at, at + 1, until)
    since = code.next_of((",", ";"), at)
    return Variable(name, "local", known, at, since if since < code.end else code.end + 1, until)


def _pattern_scope(blocks: Blocks, at: int) -> tuple[int, range]:
    """Where a pattern variable's scope ends, and the range before that in which it is not in scope."""
    code = blocks.code
    negated = False
    while code.parent[at] != ROOT and code.tokens[code.parent[at]] != "{":
        at = code.parent[at]
        negated ^= code.tokens[at - 1] == "!"
    if blocks.is_case_label(at):
        return code.next_of(("case", "default"), at), range(0)
    if not negated or code.tokens[at - 1] not in ("if", "while", "for"):
        return code.statement_end(at), range(0)
    body = code.closer[at] + 1
    return code.closer[code.parent[at]], range(body, code.statement_end(body) + 1)


def _bare_parameters(blocks: Blocks, arrow: int) -> list[Variable]:
    code = blocks.code
    opener = code.opener.get(arrow - 1)
    ranges = [(arrow - 1, arrow)] if opener is None else code.items(opener)
    until = code.next_of((",", ";"), arrow)
    return [
        Variable(code.tokens[start], "parameter", None, start, arrow, until, arrow)
        for start, end in ranges
        if end == start + 1 and is_name(code.tokens[start])
    ]
