"""Keeps each Java file's outline in its record, and all their types in the project's snapshot."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.languages.java.syntax import source_text
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Library, Outline
from foretype_models.languages.java.syntax.member_uses import member_uses
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.syntax.outline_json import from_json, to_json
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.source_set import SourceSet
from foretype_models.languages.names.table import CLASS, FIELD, SUPERCLASS
from foretype_models.project.indexer import DeclarationIndex, Declarations, DeclaredName, Indexer
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language
from foretype_models.text.typed_tokens import TypedTokens

_NO_TYPES = TypeIndex()


@dataclass(frozen=True)
class JavaIndex(DeclarationIndex):
    types: TypeIndex = _NO_TYPES

    def updated(self, changes: Mapping[str, Declarations | None]) -> "JavaIndex":
        return JavaIndex(self.types.updated({key: _outline(it) for key, it in changes.items()}))


@dataclass(frozen=True)
class JavaDeclarations(Declarations):
    index = JavaIndex
    outline: Outline

    def names(self) -> Iterator[DeclaredName]:
        for declared in self.outline.types:
            owner = simple_name(declared.qualified_name)
            if declared.qualified_name.rpartition(".")[0] == declared.package:
                yield DeclaredName(CLASS, declared.qualified_name)
            for parent in declared.supertypes[:1]:
                yield DeclaredName(SUPERCLASS, parent.name, owner)
            for member in declared.members:
                if member.kind == "field" and not member.static:
                    yield DeclaredName(FIELD, member.name, owner)

    def to_json(self) -> object:
        return to_json(self.outline)


class JavaIndexer(Indexer):
    is_generated = staticmethod(source_text.is_generated)
    encoding_problem = staticmethod(source_text.encoding_problem)

    def counted_text(self, text: str, language: Language) -> str:
        return without_doubtful_quoting(text)  # the lexer hides literals and comments

    def declarations(
        self, counted: str, language: Language, tokens: TypedTokens, is_whole: bool
    ) -> JavaDeclarations:
        declared = replace(outline(counted), uses=member_uses(tokens))
        if not is_whole:  # members may have been cut out
            declared = replace(declared, types=tuple(replace(one, complete=False) for one in declared.types))
        return JavaDeclarations(declared)

    def from_json(self, data: object) -> JavaDeclarations:
        return JavaDeclarations(from_json(data))


def outline_of(record: FileRecord) -> Outline:
    """Empty for a file in another language."""
    return _outline(record.declarations) or Outline()


def types_of(snapshot: ProjectSnapshot) -> TypeIndex:
    return snapshot.index(JavaIndex).types


def with_library(
    snapshot: ProjectSnapshot, library: Library, source_sets: Iterable[SourceSet] = ()
) -> ProjectSnapshot:
    return snapshot.with_index(JavaIndex(types_of(snapshot).with_library(library, source_sets)))


def _outline(declared: Declarations | None) -> Outline | None:
    return declared.outline if isinstance(declared, JavaDeclarations) else None
