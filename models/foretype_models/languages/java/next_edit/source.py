"""A Java file as next edit reads it: its tokens, with the roles of its brackets and its binder."""

from functools import cached_property
from typing import NamedTuple, Self

from foretype_models.completion.next_edit.rule import TokenChange
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.java.syntax.blocks import Blocks
from foretype_models.languages.java.syntax.code import Code
from foretype_models.languages.java.types.binder import Binder
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.source_set_view import seen_from


class JavaSource(Source):
    index = TypeIndex()  # the project's types, against which it is bound

    def with_text(self, text: str, index: TypeIndex | None = None) -> Self:
        other = super().with_text(text)
        other.index = index or self.index
        return other

    @cached_property
    def code(self) -> Code:
        return Code(self.buffer.tokens)

    def code_of(self, text: str) -> Code:
        return Code(self.language.lex(text))

    @cached_property
    def blocks(self) -> Blocks:
        return Blocks(self.code, enum="")

    @cached_property
    def binder(self) -> Binder:
        return Binder(self.buffer, seen_from(self.key, self.index), self.key)

    def is_import(self, at: int) -> bool:
        return self.tokens[self.code.statement_start(at)] in ("import", "package")

    def is_cast(self, opener: int) -> bool:
        return self.blocks.role(opener) == "group"


def bound(source: Source) -> JavaSource:
    """A rule is only given sources of its own language."""
    assert isinstance(source, JavaSource)
    return source


class JavaChange(NamedTuple):
    """A `TokenChange` whose sides have binders."""

    before: JavaSource
    after: JavaSource
    start: int
    old_end: int
    new_end: int

    @staticmethod
    def of(change: TokenChange) -> "JavaChange":
        return JavaChange(bound(change.before), bound(change.after), *change[2:])
