"""Methods as token sequences, and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype_models.analysis.listing import Listing, Member
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.arrays import Floats
from foretype_models.text.typed_tokens import UNTYPED

MOST_TOKENS = 512  # of one member
_ANY_VARIABLE = "value"
_SEQUENCES_AT_A_TIME = 14


@dataclass(frozen=True)
class Method:
    name: str
    line: int  # that of its name
    start: tuple[int, int]  # the line and column of its first token
    end: tuple[int, int]  # and of its last
    tokens: list[str]  # anonymised


def methods_of(listing: Listing) -> list[Method]:
    """Those with a body, and constructors. What is declared inside a method is a part of it."""

    def place(at: int) -> tuple[int, int]:
        return int(listing.lines[at]), int(listing.columns[at])

    return [
        Method(
            member.code.tokens[member.name_at],
            place(member.first + member.name_at)[0],
            place(member.first),
            place(member.first + member.code.end - 1),
            anonymised(member),
        )
        for member in listing.members
        if member.name_at is not None
    ]


def anonymised(member: Member) -> list[str]:
    """All locals and parameters get one name. Numbering them would shift when a declaration is added."""
    uses = member.variable_uses()
    return [_ANY_VARIABLE if at in uses else token for at, token in enumerate(member.tokens[:MOST_TOKENS])]


def mean_states(weights: AttentiveWeights, sequences: Sequence[Sequence[str]]) -> Floats:
    """[sequences, hidden]: Dam et al.'s mean pooling. The forward LSTM reads each from a blank state."""
    lstm, order = weights.forwards, sorted(range(len(sequences)), key=lambda number: len(sequences[number]))
    means = np.zeros((len(sequences), lstm.size), np.float32)
    for first in range(0, len(order), _SEQUENCES_AT_A_TIME):
        numbers = order[first : first + _SEQUENCES_AT_A_TIME]
        texts = [[(token, UNTYPED) for token in sequences[it]] for it in numbers]
        runs = weights.run(lstm, texts, lstm.blank(len(texts)))
        means[numbers] = [it.states[:, 0].sum(0) / max(len(it.states), 1) for it in runs]
    return means


def file_vectors(weights: AttentiveWeights, listings: Sequence[Listing]) -> Floats:
    """[files, hidden]: the mean state over the tokens of each file's members, of which it must have one."""
    members = [anonymised(member) for listing in listings for member in listing.members]
    sizes = np.array([len(tokens) for tokens in members], np.float32)[:, None]
    firsts = np.cumsum([0, *(len(listing.members) for listing in listings)])[:-1]
    sums = np.add.reduceat(mean_states(weights, members) * sizes, firsts)
    means: Floats = sums / np.add.reduceat(sizes, firsts)
    return means
