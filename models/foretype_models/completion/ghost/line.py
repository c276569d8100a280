"""Decides how much of a decoded line is shown, given the text after the cursor."""

from foretype_models.completion.ghost.ahead import Ahead
from foretype_models.completion.ghost.decoding import decode, offers_a_word, surely
from foretype_models.completion.suggestion import Suggestion, TextEdit, with_import_edits
from foretype_models.experts.context import CompletionContext
from foretype_models.ranking.ranker import Ranker
from foretype_models.text.lexer import lex


def continue_line(
    ranker: Ranker, context: CompletionContext, threshold: float, selected: str
) -> Suggestion | None:
    """Its edit replaces the typed word, and those closers after the cursor that it repeats."""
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
    imports = tuple(dict.fromkeys(step.needs_import for step in steps if step.needs_import))
    edits = with_import_edits(TextEdit(cursor.start, end, written), imports, context.buffer)
    return Suggestion(edits=edits, confidence=steps[-1].confidence, imports=imports)
