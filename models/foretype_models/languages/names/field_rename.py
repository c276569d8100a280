"""Carries a field's new name to the templates and mappers that refer to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from foretype_models.completion.next_edit.rule import Example, Site, UseMender
from foretype_models.completion.next_edit.source import Source
from foretype_models.languages.names.index import NameIndex, Owner
from foretype_models.languages.names.mention import Mention, mentions_before
from foretype_models.languages.names.table import FIELD, MARKS_OF_FIELD_USERS
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language
from foretype_models.text.pieces import pieces_of

_EVIDENCE = 14.0
_MOST_USES = 200  # in one file


@dataclass(frozen=True)
class FieldRename(UseMender):
    owner: Owner
    old: str
    new: str
    index: NameIndex = field(compare=False)
    users: Mapping[str, Language] = field(compare=False)  # the files that may refer to it

    @staticmethod
    def of(owner: Owner, old: str, new: str, snapshot: ProjectSnapshot) -> "FieldRename | None":
        """None in a project without templates and mappers."""
        users = {
            key: it.language
            for key, it in snapshot.plain.records.items()
            if (marks := MARKS_OF_FIELD_USERS.get(it.language.name)) is not None
            if not marks or any(mark in it.words for mark in marks)
        }
        return FieldRename(owner, old, new, NameIndex.of(snapshot, FIELD), users) if users else None

    @property
    def foreign_files(self) -> Mapping[str, Language]:
        return self.users

    def sites(self, source: Source, examples: Sequence[Example]) -> list[Site]:
        written = re.finditer(
            rf"\b{re.escape(self.old)}\b(?!\()", source.text if source.key in self.users else ""
        )
        return [
            Site(*found.span(), self.new, _EVIDENCE)
            for found in islice(written, _MOST_USES)
            if any(
                self._is_meant(it, source.key)
                for it in mentions_before(source.text, found.end(), source.language)
            )
        ]

    @cached_property
    def _declaring(self) -> set[Owner]:
        return {self.owner, *(owner for owner, names in self.index.fields.items() if self.old in names)}

    def _is_meant(self, mention: Mention, key: str) -> bool:
        """A column keeps its name, as the database has it."""
        if mention.kind != FIELD or mention.reference.is_snake_case:
            return False
        owners = mention.owners(self.index, key)
        if not owners and not mention.qualifier:
            owners = mention.owners_nearby(self.index, key) & self._declaring
        if owners:
            return owners & self._declaring == {self.owner}
        # Nothing says whose it is. A single word, such as `name`, may be a library's.
        return self._declaring == {self.owner} and len(pieces_of(self.old)) > 1
