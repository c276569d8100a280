"""The variables that parallel code goes through in turn: a type's fields, or a method's parameters.

With the fields `title` and `email`, a method like `getTitle` is `getEmail`, and its type is that of `email`.
"""

from collections.abc import Iterator
from contextlib import suppress

from foretype_models.errors import TooDeepError
from foretype_models.experts.analogy.parallel_code import Match, ParallelCode, varies
from foretype_models.experts.analogy.precedents import Precedent
from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.context import semantics_at
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.environment import Environment
from foretype_models.text.name_forms import unprefixed
from foretype_models.text.pieces import pieces_of
from foretype_models.text.renaming import renamed, renamings

_MOST_VARIABLES = 100


class Series:
    def __init__(self, context: CompletionContext) -> None:
        self._types: dict[str, TypeRef | None] = {}
        self._methods: set[str] = set()
        self._groups: list[list[str]] = []
        with suppress(TooDeepError):
            if analysis := semantics_at(context).analysis:
                self._read(analysis.inference.environment)
        self._by_subject = {pieces_of(unprefixed(name)): name for name in self._types}

    def _read(self, environment: Environment) -> None:
        end = environment.code.end
        members = environment.owner(end).members
        self._methods = {it.name for it in members if it.kind == "method"}
        fields = [it for it in members if it.kind in ("field", "enum_constant")][:_MOST_VARIABLES]
        variables = [it for it in environment.variables if it.reaches(end)][-_MOST_VARIABLES:]
        self._groups = [
            [it.name for it in variables],
            *([it.name for it in fields if it.static == static] for static in (False, True)),
        ]
        self._types = {it.name: it.type for it in fields} | {it.name: it.written for it in variables}

    def variable_in(self, word: str) -> str:
        """The variable that a name is called after, or ""."""
        pieces = pieces_of(word)
        runs = (
            pieces[start : start + size]
            for size in range(len(pieces), 0, -1)
            for start in range(len(pieces) - size + 1)
        )
        return next((self._by_subject[run] for run in runs if run in self._by_subject), "")

    def type_of(self, word: str) -> str:
        """How the type of that variable starts, or ""."""
        declared = self._types.get(self.variable_in(word))
        return simple_name(declared.name) if declared else ""

    def successor(self, word: str) -> str:
        """The name, called after the next variable instead, or ""."""
        variable = self.variable_in(word)
        group = self._group_of(variable)
        later = group[group.index(variable) + 1 :] if group else []
        return _called_after(word, variable, later[0]) if later else ""

    def lacking(self, method: str) -> list[str]:
        """The methods like this one that other fields do not have yet."""
        variable = self.variable_in(method) if method in self._methods else ""
        names = (_called_after(method, variable, other) for other in self._group_of(variable))
        return [name for name in names if name not in self._methods]

    def _group_of(self, variable: str) -> list[str]:
        return next(it for it in self._groups if variable in it) if variable else []


class JavaParallelCode(ParallelCode):
    def declared_type(self, precedent: Precedent, context: CompletionContext) -> str:
        semantics = semantics_at(context)
        if semantics.place != "parameters" or semantics.declaring:
            return ""
        series, pairs = context.cached(Series), precedent.alignment.partners.items()
        renamed_to = (new for old, new in pairs if old != new and series.type_of(old) == precedent.token)
        return next(map(series.type_of, renamed_to), "")

    def next_in_series(self, precedent: Precedent, context: CompletionContext) -> Iterator[Match]:
        word, series, semantics = precedent.token, context.cached(Series), semantics_at(context)
        is_varying, successor = varies(precedent), series.successor(word)
        lacking = series.lacking(word) if semantics.declaring and semantics.place == "members" else []
        if semantics.declaring and precedent.previous == series.type_of(word):
            lacking = [it for it in lacking if series.type_of(it) == semantics.declaring.name]
        yield from (Match(it, "lacking", precedent, 1 / len(lacking)) for it in lacking)
        yield Match(word, "varying" if is_varying else "unchanged", precedent, not (is_varying or lacking))
        if successor:
            yield Match(successor, "successor", precedent, is_varying and not lacking)


def _called_after(word: str, old: str, new: str) -> str:
    return new if word == old else renamed(word, renamings(unprefixed(old), unprefixed(new)))
