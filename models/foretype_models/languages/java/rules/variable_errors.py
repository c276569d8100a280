"""Finds the bare names that are misused: a local with no value yet, or a method taken for a variable."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.name_roles import name_role
from foretype_models.languages.java.syntax.variables import Variable
from foretype_models.languages.java.types.names import Names
from foretype_models.text.brackets import positions_of
from foretype_models.text.tokens import is_name


def variable_errors(names: Names, first: int, end: int, tokens: list[str]) -> Iterator[int]:
    """Those in a range of new tokens. `tokens` end as the code does, and leave no statement out."""
    code, shift = names.code, len(tokens) - names.code.end
    for at in range(first, min(end, code.end - 1)):
        name = code.tokens[at]
        if not is_name(name) or code.tokens[at - 1] == "." or names.declares(at):
            continue
        role = name_role(names.blocks, at)
        if role not in ("call", "expression") or code.tokens[at + 1] in ("->", ":"):
            continue
        if role == "expression" and (variable := names.environment.variable(name, at)):
            yield from [at] if _lacks_a_value(names, variable, at, tokens[: at + shift]) else ()
        elif _is_the_other_kind(names, at, is_called=role == "call"):
            yield at


def _lacks_a_value(names: Names, variable: Variable, at: int, above: list[str]) -> bool:
    """Whether a local is read that nothing above assigns, on any path."""
    declaration = names.code.tokens[variable.at - 1 : variable.at + 2]
    if variable.kind != "local" or variable.is_pattern or names.code.tokens[at + 1] == "=":
        return False
    if declaration[-1] == "=":
        return at < variable.since and not _is_assigned(names.code.tokens[variable.at + 1 : at], variable)
    places = [it for it in positions_of(variable.name, above) if above[it - 1 : it + 2] == declaration]
    return declaration[-1] in (";", ",") and bool(places) and not _is_assigned(above[places[-1] :], variable)


def _is_assigned(tokens: list[str], variable: Variable) -> bool:
    return any(tokens[at + 1 : at + 2] == ["="] for at in positions_of(variable.name, tokens))


def _is_the_other_kind(names: Names, at: int, is_called: bool) -> bool:
    """Whether a name is called and only a variable has it, or the reverse."""
    environment, resolver, name = names.environment, names.resolver, names.code.tokens[at]
    method, variable = environment.unqualified(name, at, method=True), names.look_up(name, at)
    if (bool(method), bool(variable)) != (not is_called, is_called) or names.code.tokens[at + 1] in (
        ".",
        "::",
    ):
        return False
    owner = environment.owner(at)
    types = [it.qualified_name for it in resolver.nesting(owner) if it is not resolver.file]
    imported = (it for it in owner.imports if it.static and (it.wildcard or it.name.endswith(f".{name}")))
    types += [it.name if it.wildcard else it.name.rpartition(".")[0] for it in imported]
    is_local = any(map(resolver.is_local, resolver.nesting(owner)))  # its members below are out of sight
    return not is_local and all(resolver.hierarchy(it).complete for it in types)
