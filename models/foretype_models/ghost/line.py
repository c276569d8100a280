"""What is shown of a decoded line, given the text after the cursor."""

from collections.abc import Callable
from dataclasses import dataclass

from foretype_models.arrays import Floats
from foretype_models.context import FileContext, Site
from foretype_models.ghost.ahead import Ahead
from foretype_models.ghost.decoding import Step, decode, offers_a_word, surely
from foretype_models.java.declarations import Import
from foretype_models.lexer import lex
from foretype_models.mixer.evidence import Evidence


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
    threshold: float,
    selected: str,
) -> Ghost | None:
    ahead = Ahead.of(site)
    if ahead is None:
        return None  # code follows on this line, and a continuation would collide with it
    steps = decode(context, site, weigh, threshold, lex(selected))
    return ghost_of(steps, ahead, context, site, threshold, selected)


def ghost_of(
    steps: list[Step], ahead: Ahead, context: FileContext, site: Site, threshold: float, selected: str
) -> Ghost | None:
    cursor = site.cursor
    if not selected and steps[1:] and steps[0].token == site.typed and steps[1].gap:
        return None  # the word may not be finished, and a space will say that it is
    steps, repeated = ahead.fit(steps)
    if not offers_a_word(steps, site.typed):
        steps = [step for step in steps if step.confidence >= surely(threshold)]
        steps, repeated = ahead.fit(steps)
    written = "".join(step.gap + step.token for step in steps)
    if len(written) - len(site.typed) - repeated < 2 or not written.startswith(selected):
        return None
    end = int(context.buffer.ends[cursor.below + repeated - 1]) if repeated else cursor.offset
    imports = dict.fromkeys(step.needs_import for step in steps if step.needs_import)
    return Ghost(cursor.start, end, written, steps[-1].confidence, tuple(imports))
