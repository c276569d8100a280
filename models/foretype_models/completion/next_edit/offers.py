"""What next edit answers, and how a file's sites become edits that an editor can show."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from foretype_models.completion.importer import Importer
from foretype_models.completion.next_edit.rewrites.evidence import confidence_of
from foretype_models.completion.next_edit.rule import Site, imports_of
from foretype_models.completion.next_edit.source import Source
from foretype_models.completion.suggestion import Suggestion, TextEdit
from foretype_models.text.pieces import UNIT


@dataclass(frozen=True, kw_only=True)
class NextEdit(Suggestion):
    key: str  # of the file that its edits are in
    selection: tuple[int, int] | None = None  # the part of the first edit's text that may be typed over


class Place(NamedTuple):
    key: str
    start: int
    end: int


@dataclass(frozen=True)
class NextEdits:
    edits: list[NextEdit] = field(default_factory=list)  # of one change, the nearest first
    progress: tuple[int, int] | None = None  # as in "3 of 9"; unknown until all files have been searched
    unmended: list[Place] = field(default_factory=list)  # uses that the user must mend


def by_line(source: Source, sites: Sequence[Site]) -> Iterator[Site]:
    """Joins the sites of each line, which is changed at once."""
    joined: Site | None = None
    for site in sites:
        if joined and site.start < source.line_around(joined.end - 1)[1]:
            text = joined.text + source.text[joined.end : site.start] + site.text
            joined = joined._replace(end=site.end, text=text, imports=imports_of((joined, site)))
            continue
        if joined:
            yield joined
        joined = site
    if joined:
        yield joined


def edit_of(source: Source, site: Site) -> NextEdit:
    """What stays at either end of a site is left out, so that an editor shows a small diff."""
    start, end = site.start, site.end
    old, new = UNIT.findall(source.text, start, end), UNIT.findall(site.text)
    first, last = site.selection or (len(site.text), 0)
    is_insertion_before = new[len(new) - len(old) :] == old
    while old and new and old[0] == new[0] and start - site.start < first and not is_insertion_before:
        start += len(old.pop(0))
        del new[0]
    while old and new and old[-1] == new[-1] and len(site.text) - (site.end - end) > last:
        end -= len(old.pop())
        del new[-1]
    skipped, edit = start - site.start, TextEdit(start, end, "".join(new))
    importer = source.language.service(Importer)
    return NextEdit(
        key=source.key,
        edits=importer.with_imports(edit, site.imports, source.buffer) if site.imports else (edit,),
        confidence=confidence_of(site.evidence),
        imports=site.imports,
        selection=site.selection and (first - skipped, last - skipped),
    )
