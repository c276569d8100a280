"""Decides how much of a decoded line is shown, given the text after the cursor."""

from dataclasses import dataclass

from foretype_models.completion.ghost.ahead import Ahead
from foretype_models.completion.ghost.decoding import decode, offers_a_word, surely
from foretype_models.experts.context import CompletionContext
from foretype_models.java.syntax.declarations import Import
from foretype_models.ranking.ranker import Ranker
from foretype_models.text.lexer import lex


@dataclass(frozen=True)
class Ghost:
    """`text` replaces the document's [start:end], which holds the typed word and closers that it repeats."""

    start: int
    end: int
    text: str
    confidence: float
    imports: tuple[Import, ...]  # what its names need


def continue_line(
    ranker: Ranker, context: CompletionContext, threshold: float, selected: str
) -> Ghost | None:
    ahead = Ahead.of(context)
    if ahead is None:
        return None  # code follows on this line, and a continuation would collide with it
    steps = decode(ranker, context, threshold, lex(selected))
    cursor = context.cursor
    if not selected and steps[1:] and steps[0].token == context.typed and steps[1].gap:
        return None  # the word may not be finished, and a space will say that it is
    steps, repeated = ahead.fit(steps)
    if not offers_a_word(steps, context.typed):
        steps = [step for step in steps if step.confidence >= surely(threshold)]
        steps, repeated = ahead.fit(steps)
    written = "".join(step.gap + step.token for step in steps)
    if len(written) - len(context.typed) - repeated < 2 or not written.startswith(selected):
        return None
    end = int(context.buffer.ends[cursor.below + repeated - 1]) if repeated else cursor.offset
    imports = dict.fromkeys(step.needs_import for step in steps if step.needs_import)
    return Ghost(cursor.start, end, written, steps[-1].confidence, tuple(imports))
