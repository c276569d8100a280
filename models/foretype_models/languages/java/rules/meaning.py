"""What a word stands for at the cursor, and how it has to be written there."""

from dataclasses import dataclass
from typing import NamedTuple

from foretype_models.languages.java.syntax.declarations import Symbol, TypeDeclaration
from foretype_models.text.symbols import Import

TIED_SHARE, LESSER_SHARE = 0.5, 0.05


class MethodStub(NamedTuple):
    """What is left to write of an overriding method."""

    header: tuple[str, ...]  # its lines
    body: str  # one statement, or none
    imports: tuple[Import, ...]


@dataclass(frozen=True)
class Meaning:
    text: str  # the word, qualified if it must be: `Level.HIGH`
    symbols: tuple[Symbol, ...] = ()  # the variable, overloads or type; empty if no declaration is known
    declared: TypeDeclaration | None = None  # if it is a type that is on the disk
    needs_import: Import | None = None
    source: str = ""  # the package or type that it comes from, where that needs saying
    share: float = 1.0  # of the word's probability, for a meaning other than the first
    stub: MethodStub | None = None  # if it is a method to override

    @property
    def is_deprecated(self) -> bool:
        if self.declared:
            return self.declared.deprecated
        return bool(self.symbols) and all(each.deprecated for each in self.symbols)
