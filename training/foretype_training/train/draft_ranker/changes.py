"""Picks changes between two versions of a project, each with the edits that came before it."""

from collections.abc import Iterator
from itertools import islice
from random import Random

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.registry import language_of
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import MOST_EDITS, Edit
from foretype_models.text.shared_edits import edits_seen_from
from foretype_training.data.versions import Versions, changes_between

_MOST_IN_FILE = 4
_ALWAYS_TYPED = 15  # tokens. A shorter change is taken less often, since each costs a whole prompt.


def finished_changes(
    versions: Versions, commits: list[list[str]], snapshot: ProjectSnapshot, random: Random
) -> Iterator[Query]:
    """The cursor of each is at the end of what was typed."""
    for keys in commits:
        edits: list[Edit] = []
        for key in keys:
            yield from islice(_in_file(versions, key, snapshot, edits, random), _MOST_IN_FILE)


def _in_file(
    versions: Versions, key: str, snapshot: ProjectSnapshot, edits: list[Edit], random: Random
) -> Iterator[Query]:
    text, language = versions.old[key], language_of(key) or JAVA
    for start, old, new in changes_between(text, versions.new[key], language=language):
        text, end = text[:start] + new + text[start + len(old) :], start + len(new.removesuffix("\n"))
        if new.lstrip().startswith("import ") or old.lstrip().startswith("import "):
            continue
        # As an editor reports it: a new line comes with its line break, and a replaced one keeps its own.
        kept = old.endswith("\n") and new.endswith("\n")
        edits.append(
            Edit(key, text, start, start + len(new) - kept, old[: len(old) - kept], language=language)
        )
        if random.random() < sum(it[1] >= start for it in language.scan(text[:end])) / _ALWAYS_TYPED:
            yield Query(
                text, end, key, snapshot, edits=edits_seen_from(key, edits[-MOST_EDITS:]), language=language
            )
