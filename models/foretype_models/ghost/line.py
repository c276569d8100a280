"""What is shown of a decoded line, given the text after the cursor."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from foretype_models.arrays import Floats
from foretype_models.context import FileContext, Site
from foretype_models.ghost.decoding import Step, decode, offers_a_word, surely
from foretype_models.java.declarations import Import
from foretype_models.layout import Layout
from foretype_models.lexer import lex
from foretype_models.mixer.evidence import Evidence

_CLOSER_OF = {"(": ")", "[": "]", "{": "}"}
_REST_OF_LINE = re.compile(r"[^\r\n]*")


@dataclass(frozen=True)
class Ghost:
    """`text` replaces the document's [start:end], which holds the typed word and closers that it repeats."""

    start: int
    end: int
    text: str
    confidence: float
    imports: tuple[Import, ...]  # what its names need


def continue_line(
    context: FileContext,
    site: Site,
    weigh: Callable[[Evidence], Floats],
    usual_gaps: Floats,
    threshold: float,
    selected: str,
) -> Ghost | None:
    text, cursor = site.query.text, site.cursor
    rest = _REST_OF_LINE.match(text, cursor.offset)
    ahead = lex(rest[0]) if rest else []
    if any(token not in (")", "]", "}", ">", ";", ",", "{") for token in ahead):
        return None  # code follows on this line, and a continuation would collide with it
    steps = decode(context, site, weigh, Layout(context, site, usual_gaps), threshold, lex(selected))
    steps, repeated = _fit_before(steps, ahead)
    if not offers_a_word(steps, site.typed):
        steps = [step for step in steps if step.confidence >= surely(threshold)]
        steps, repeated = _fit_before(steps, ahead)
    written = "".join(step.gap + step.token for step in steps)
    if len(written) - len(site.typed) - repeated < 2 or not written.startswith(selected):
        return None
    end = int(context.buffer.ends[cursor.below + repeated - 1]) if repeated else cursor.offset
    imports = dict.fromkeys(step.needs_import for step in steps if step.needs_import)
    return Ghost(cursor.start, end, written, steps[-1].confidence, tuple(imports))


def _fit_before(steps: list[Step], ahead: list[str]) -> tuple[list[Step], int]:
    """The longest start of `steps` that can stand before the closers `ahead`, and how many it repeats.

    With closers ahead, a bracket that the ghost text opens and does not close would capture one of them.
    """
    if not ahead:
        return steps, 0
    opened: list[str] = []
    repeated = 0
    fitting: tuple[list[Step], int] = [], 0
    for length, step in enumerate(steps, 1):
        token = step.token
        if token in _CLOSER_OF:
            opened.append(_CLOSER_OF[token])
        elif opened and token == opened[-1]:
            opened.pop()
        elif not opened and ahead[repeated : repeated + 1] == [token]:
            repeated += 1
        elif token in (")", "]", "}", ";") and (opened or repeated < len(ahead)):
            break
        if token == "{" and repeated < len(ahead):
            break
        if not opened or repeated == len(ahead):
            fitting = steps[:length], repeated
    return fitting
