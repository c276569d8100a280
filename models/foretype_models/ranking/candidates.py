"""Gathers the experts' proposals, and keeps those that fit what is typed and could stand at the cursor."""

from collections.abc import Sequence
from typing import NamedTuple

from foretype_models.experts.binder import Semantics
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.text.tokens import PLACEHOLDERS
from foretype_models.text.word_list import EXACT, NO_MATCH, match_score


class Candidate(NamedTuple):
    match_score: float  # how well it fits what is typed
    proposers: int  # a bit for each expert that proposed it


def gather_candidates(experts: Sequence[Expert], context: CompletionContext) -> dict[str, Candidate]:
    proposers: dict[str, int] = {}
    for number, expert in enumerate(experts):
        for word in expert.propose(context):
            proposers[word] = proposers.get(word, 0) | 1 << number
    typed, above, semantics = context.typed, context.above, context.semantics
    scores = {word: match_score(typed, word) if typed else EXACT for word in sorted(proposers)}
    return {
        word: Candidate(score, proposers[word])
        for word, score in scores.items()
        if score > NO_MATCH and may_offer(word, above, semantics)
    }


def may_offer(word: str, above: list[str], semantics: Semantics) -> bool:
    if word in PLACEHOLDERS or "\ufffd" in word:  # U+FFFD stands for a letter that could not be decoded
        return False
    return semantics.allows(word, above)
