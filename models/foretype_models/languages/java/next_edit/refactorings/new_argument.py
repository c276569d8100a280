"""Chooses what a caller passes for a parameter that is new."""

from dataclasses import dataclass
from typing import NamedTuple

from foretype_models.completion.next_edit.privacy import brings_literal
from foretype_models.languages.java.next_edit.meaning import Meaning, meaning_at
from foretype_models.languages.java.next_edit.source import JavaSource
from foretype_models.languages.java.next_edit.trial import missing_imports
from foretype_models.languages.java.syntax.declarations import Parameter
from foretype_models.text.symbols import Import
from foretype_models.text.written_types import PRIMITIVES

_ZEROS = {"boolean": "false", "char": "(char) 0", "byte": "(byte) 0", "short": "(short) 0"}


class Copied(NamedTuple):
    """Code to be put in another place, where its names must mean the same."""

    text: str
    origin: JavaSource | None = None  # the file that it was written in, which has its imports
    meanings: tuple[Meaning, ...] = ()  # of its tokens there

    @staticmethod
    def of(source: JavaSource, start: int, end: int) -> "Copied":
        meanings = tuple(meaning_at(source, at) for at in range(start, end))
        return Copied(source.slice(start, end), source, meanings)

    def imports_for(self, source: JavaSource) -> tuple[Import, ...]:
        return missing_imports(source, self.text, self.origin) if self.origin else ()

    def is_kept(self, source: JavaSource, start: int) -> bool:
        return all(it.is_kept_by(meaning_at(source, at)) for at, it in enumerate(self.meanings, start))


@dataclass
class NewParameter:
    parameter: Parameter
    declaration: Copied
    type: Copied
    given: Copied | None = None  # what the user last passed for it

    def values(self, source: JavaSource, opener: int) -> tuple[Copied, Copied, Copied]:
        """The user's value; a variable of its name, else zero; and zero with a cast, against overloads."""
        written = self.type.text
        zero = _ZEROS.get(written, "0" if written in PRIMITIVES else "null")
        plain = Copied(self.parameter.name if _is_at_hand(source, self.parameter, opener) else zero)
        given = self.given or plain
        if given.origin and given.origin.key != source.key and brings_literal(given.text, source):
            given = plain
        return given, plain, Copied(f"({written}) {zero}", self.type.origin)


def _is_at_hand(source: JavaSource, parameter: Parameter, opener: int) -> bool:
    """Whether a call can read a variable of this name and type."""
    variable, code = source.binder.look_up(parameter.name, opener), source.code
    if variable and variable.symbol:
        member = next(source.blocks.member_positions(opener), opener)
        is_static = "static" in source.tokens[code.statement_start(member) : member]
        has_this = not is_static and source.tokens[opener - 1] not in ("this", "super")
        return variable.symbol.type == parameter.type and (variable.symbol.static or has_this)
    if not variable or variable.at is None or not (written := code.type_before(variable.at)):
        return False
    has_value = source.tokens[variable.at + 1] != ";" and code.next_of((";", ",", ":"), variable.at) < opener
    return written[0] == parameter.type and has_value
