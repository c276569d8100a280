"""Makes the changes between two versions of a project again, as small commits."""

from collections.abc import Iterator
from random import Random

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import MOST_EDITS, Edit
from foretype_training.data.versions import Versions, changes_between
from foretype_training.train.mixer.examples import Keystroke
from foretype_training.train.mixer.holes import Hole, places_in

_FILES_IN_COMMIT = (1, 1, 2, 3, 5)
_MOST_IN_CHANGE, _MOST_IN_FILE = 150, 400  # tokens that are typed; the rest is pasted
_RETYPED_LINES, _WITH_CLOSERS = 0.15, 0.3  # shares of the files
_TYPED_FILES = 0.7  # of those that differ; the others hold new names, as after earlier commits


def commits_between(versions: Versions, random: Random) -> tuple[dict[str, str], list[list[str]]]:
    """The workspace to start from, and the files of each commit, which are neighbours."""
    typed, commits = [it for it in versions.changed() if random.random() < _TYPED_FILES], []
    workspace = {**versions.new, **{key: versions.old[key] for key in typed}}
    while typed:
        size = random.choice(_FILES_IN_COMMIT)
        commits.append(typed[:size])
        del typed[:size]
    return workspace, random.sample(commits, len(commits))


def typed_commit(
    versions: Versions, keys: list[str], snapshot: ProjectSnapshot, random: Random
) -> Iterator[Iterator[Keystroke]]:
    """The keystrokes in each file. The edits of one are recent in the next, so take them in turn."""
    edits: list[Edit] = []
    for key in keys:
        yield _type(key, versions.old[key], versions.new[key], snapshot, edits, random)
        if key != keys[-1]:
            snapshot = snapshot.updated({key: FileRecord.of(versions.new[key], JAVA)})


def _type(
    key: str, text: str, new: str, snapshot: ProjectSnapshot, edits: list[Edit], random: Random
) -> Iterator[Keystroke]:
    hole: Hole = "line with closers" if random.random() < _WITH_CLOSERS else "line"
    room = _MOST_IN_FILE
    for start, old, wanted in changes_between(text, new, random.random() < _RETYPED_LINES):
        text, end = text[:start] + wanted + text[start + len(old) :], start + len(wanted)
        if wanted.lstrip().startswith("import "):
            continue
        later = text[end - wanted.endswith("\n") :]
        for place in [it for it in places_in(text[:end]) if it.start >= start][: min(room, _MOST_IN_CHANGE)]:
            closers = ")" * place.open_calls * (hole == "line with closers" and wanted.endswith("\n"))
            around, offset = f"{text[: place.start]}  {closers}{later}", place.start + 1
            recent = (
                *edits[-MOST_EDITS:],
                Edit(key, around, start, offset + 1 + len(closers), old.removesuffix("\n"), language=JAVA),
            )
            yield Keystroke(place, hole, Query(around, offset, key, snapshot, edits=recent, language=JAVA))
            room -= 1
        edits.append(
            Edit(key, text, start, end - wanted.endswith("\n"), old.removesuffix("\n"), language=JAVA)
        )
        if room <= 0:
            return
