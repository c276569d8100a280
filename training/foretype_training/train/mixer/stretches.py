"""Types random stretches of finished files again."""

import re
from collections.abc import Iterator, Mapping
from random import Random

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import MOST_EDITS, Edit
from foretype_training.train.mixer.examples import Keystroke
from foretype_training.train.mixer.holes import Hole, places_in, text_around
from foretype_training.train.mixer.project_states import ProjectState

_MOST_TOKENS = 4000  # of each file
_STRETCH = 320  # tokens that are typed in a row: fewer would not repay reading the file up to them
_HOLES: dict[Hole, float] = {
    "file": 0.4,
    "method": 0.2,
    "line": 0.24,
    "line with closers": 0.1,
    "token": 0.06,
}
_WITHOUT_IMPORTS = 0.2  # people seldom type imports first
_WITHOUT_EDITS = 0.25  # as on the command line, or in a file that has just been opened
_IMPORT_LINE = re.compile(r"^import .*;", re.MULTILINE)


def typed_stretches(
    texts: Mapping[str, str], state: ProjectState, random: Random
) -> Iterator[Iterator[Keystroke]]:
    """The keystrokes of each stretch of the files that the project has not seen."""
    # Comments make the number of tokens a guess, so a stretch may lie past the end of its file.
    stretches = [
        (key, first)
        for key in state.unseen
        for first in range(0, min(len(texts[key]) // 4, _MOST_TOKENS), _STRETCH)
    ]
    random.shuffle(stretches)
    for key, first in stretches:
        yield _type(key, texts[key], first, state.snapshot, Random(random.random()))


def _type(key: str, text: str, first: int, snapshot: ProjectSnapshot, random: Random) -> Iterator[Keystroke]:
    if random.random() < _WITHOUT_IMPORTS:
        text = _IMPORT_LINE.sub("", text)
    [hole] = random.choices(list(_HOLES), list(_HOLES.values()))
    places, has_edits = places_in(text)[first : first + _STRETCH], random.random() >= _WITHOUT_EDITS
    finished: list[Edit] = []
    for number, place in enumerate(places):
        if not number:
            opening = place
        elif hole not in ("file", "method") and place.line_end != opening.line_end:  # each line is an edit
            finished.append(Edit(key, text, opening.start, places[number - 1].end, "", language=JAVA))
            opening = place
        around, offset = text_around(text, place, hole)
        edits = (*finished[-MOST_EDITS:], Edit(key, around, opening.start, offset, "", language=JAVA))
        yield Keystroke(
            place, hole, Query(around, offset, key, snapshot, edits=edits if has_edits else (), language=JAVA)
        )
