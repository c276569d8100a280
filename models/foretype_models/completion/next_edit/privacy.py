"""Decides what an edit may carry out of the file that it was made in."""

from collections.abc import Iterator, Sequence

from foretype_models.completion.next_edit.rule import Site
from foretype_models.completion.next_edit.source import Source
from foretype_models.project.credentials import may_be_credential
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import Edit
from foretype_models.text.lexer import NUMBER, STRING, scan


def may_leave_its_file(edit: Edit, snapshot: ProjectSnapshot) -> bool:
    """An ignored file has no record, or one without words if it is generated. A new file soon has one."""
    record = snapshot.records.get(edit.key)
    return bool(record and record.words)


def brings_credential(source: Source, site: Site, edits: Sequence[Edit]) -> bool:
    """Whether a site adds a literal that its file lacks, and that may be a credential here or in an edit."""
    for token, start, end in scan(site.text):
        if token in (STRING, NUMBER) and (literal := site.text[start:end]) not in source.text:
            changed = source.text[: site.start] + site.text + source.text[site.end :]
            places = [(changed, site.start + start)]
            places += [(it.text, at) for it in edits for at in _offsets_of(literal, it.text)]
            if any(may_be_credential(text, at, at + len(literal)) for text, at in places):
                return True
    return False


def _offsets_of(literal: str, text: str) -> Iterator[int]:
    at = -1
    while (at := text.find(literal, at + 1)) >= 0:
        yield at
