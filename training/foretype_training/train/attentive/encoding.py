"""Encodes a group of files as arrays. Each token is read once, and is memory for the others."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foretype_models.network.inputs import header_of, match_keys
from foretype_models.network.vocabulary import WHOLE, Vocabulary
from foretype_models.tensors.arrays import Flags, Floats, Integers
from foretype_models.text.tokens import FIXED_TOKENS, NAME_CLASS, START
from foretype_models.text.typed_tokens import TypedTokens
from foretype_training.train.attentive.groups import tf_idf
from foretype_training.train.attentive.holes import draw_holes

ROW = 256  # tokens that an LSTM reads from a blank state
CHUNK = 64  # names
UNDER = 3  # chunks in memory from the cursor's on
_NEARBY, _RETRIEVED = 6, 6  # chunks in memory: up to the cursor's, and retrieved
_WITHOUT_IMPORTS, _WHOLE_IMPORTS = 0.35, 0.12  # shares of the files; the rest have the short header
_WITHOUT_PROJECT = 0.25  # the share of chunks that see no other file
_ALWAYS_NEGATIVES = 384  # the commonest names compete at every step
_NEGATIVE_SAMPLE = 8  # of the rest one in this many does, and counts for as many


@dataclass(frozen=True)
class EncodedGroup:
    """Its words are the fixed tokens, its own names, and then other names of the lexicon, which compete."""

    rows: Integers  # [words, columns]: how each word is spelt
    weights: Floats  # [words, columns]
    offsets: Floats  # [words]: added to a word's logit
    in_lexicon: Flags  # [words]
    tokens: Integers  # [3, tokens]: the word of each token, of its type and of its type argument
    resumes: Integers  # [tokens]: where the code below takes up; -1 for nowhere
    loss_mask: Flags  # [tokens]: not a header, nor padding
    names: Integers  # [chunks, CHUNK]: the positions of the names
    owners: Integers  # [chunks, CHUNK]: the file of each; -1 for padding
    keys: Integers  # [chunks, CHUNK, MATCH_KEYS]
    memory: Integers  # [chunks, some]: the chunks in sight, the last UNDER read backwards; -1 for none
    alone: Flags  # [chunks]: whether it sees no other file


class GroupEncoder:
    def __init__(self, vocabulary: Vocabulary, name_dropout: float) -> None:
        self._vocabulary, self._name_dropout = vocabulary, name_dropout
        self._lexicon = vocabulary.spell(vocabulary.names)

    def encode(
        self, files: Sequence[tuple[str, list[str]]], random: np.random.Generator, training: bool
    ) -> EncodedGroup:
        """Each file is its name without `.java`, and its tokens."""
        ids = {token: number for number, token in enumerate(FIXED_TOKENS)}
        parts, keys, start = [], [], 0
        for number, (stem, tokens) in enumerate(files):
            header, skipped = _drawn_header(stem, tokens, random)
            typed = TypedTokens([*header, *tokens[skipped:]])
            words = [ids.setdefault(token, len(ids)) for token in typed.tokens]
            types = np.array([(ids[name], ids[argument]) for name, argument in typed.types]).T
            resumes, size = draw_holes(typed.tokens, random), len(words)
            resumes = np.where(resumes < size, start + resumes, -1)
            parts.append(
                np.vstack([words, types, resumes, np.arange(size) >= len(header), np.full(size, number)])
            )
            keys += [match_keys(typed, at) for at, word in enumerate(words) if word >= NAME_CLASS]
            start += size
        columns = np.pad(np.hstack(parts), [(0, 0), (0, -start % ROW)], constant_values=ids[START])
        words, _, _, resumes, loss_mask, file = columns

        # The last chunk is filled up with names that nothing sees, of a file of their own.
        names: Integers = np.flatnonzero(words >= NAME_CLASS)
        filling = (0, -len(names) % CHUNK)
        owners = np.pad(file[names], filling, constant_values=-1).reshape(-1, CHUNK)
        numbered_keys = np.unique(keys, return_inverse=True)[1].reshape(len(keys), -1)
        names = np.pad(names, filling, mode="edge").reshape(-1, CHUNK)
        return EncodedGroup(
            *self._competing(list(ids), random, training),
            tokens=columns[:3],
            resumes=np.where(resumes > 0, resumes, -1),
            loss_mask=loss_mask > 0,
            names=names,
            owners=owners,
            keys=np.pad(numbered_keys, [filling, (0, 0)]).reshape(*names.shape, -1).astype(np.int32),
            memory=_memory(words[names], owners),
            alone=random.random(len(names)) < _WITHOUT_PROJECT,
        )

    def _competing(
        self, words: list[str], random: np.random.Generator, training: bool
    ) -> tuple[Integers, Floats, Floats, Flags]:
        """A name competes with the lexicon's and with all in the group, as with a project's own."""
        index = self._vocabulary.name_index
        places = np.array([index.get(word, -1) for word in words], np.int64)
        negatives = np.setdiff1d(np.arange(len(index)), places)
        if training:
            drawn = random.random(len(negatives)) < 1 / _NEGATIVE_SAMPLE
            negatives = negatives[drawn | (negatives < _ALWAYS_NEGATIVES)]
        offsets = (negatives >= _ALWAYS_NEGATIVES) * (math.log(_NEGATIVE_SAMPLE) if training else 0.0)
        (rows, weights), (lexicon_rows, lexicon_weights) = self._vocabulary.spell(words), self._lexicon
        rows = np.concatenate([rows, lexicon_rows[negatives]])
        weights = np.concatenate([weights, lexicon_weights[negatives]])
        if training:  # hiding a name's own row teaches the network to manage with pieces
            weights[NAME_CLASS:, WHOLE] *= random.random(len(rows) - NAME_CLASS) >= self._name_dropout
        in_lexicon = np.pad(places >= 0, (0, len(negatives)), constant_values=True)
        return rows, weights, np.pad(offsets.astype(np.float32), (len(words), 0)), in_lexicon


def _drawn_header(stem: str, tokens: list[str], random: np.random.Generator) -> tuple[list[str], int]:
    """`header_of`, or the header of a file without imports, or that of one whose imports are being typed."""
    header, skipped = header_of(stem, tokens)
    draw = random.random()
    if draw < _WHOLE_IMPORTS:
        return header[:2], 0
    return header_of(stem, [])[0] if draw < _WHOLE_IMPORTS + _WITHOUT_IMPORTS else header, skipped


def _memory(words: Integers, owners: Integers) -> Integers:
    """For each chunk, the chunks that it sees as read forwards, then as read backwards; -1 for none.

    The retrieved ones are its file's first, and those most like the names above it, or that follow such.
    """
    count, own = len(words), np.arange(len(words))[:, None]
    holds = np.zeros((count, words.max() + 1), np.float32)
    holds[own, words] = 1
    vectors = tf_idf(holds)
    alike = vectors @ vectors.T
    asked = sum(0.5**back * np.pad(alike, [(back, 0), (0, 0)])[:count] for back in (1, 2, 3))
    scores = asked + np.roll(asked, 1, 1)
    scores[own[:, 0], (owners[:, -1] >= owners[:, :1]).argmax(1)] += 100
    is_below = (own < own.T) & (owners.max(1) == owners[:, -1:])
    scores[is_below | ((own >= own.T) & (own - _NEARBY < own.T))] = -np.inf
    scores = np.pad(scores, [(0, 0), (0, _RETRIEVED)], constant_values=-np.inf)
    best = np.argsort(-scores, 1, kind="stable")[:, :_RETRIEVED]
    retrieved = np.where(np.isfinite(scores[own, best]), best, -1)
    under = own + np.arange(UNDER)
    nearby = np.maximum(own - np.arange(_NEARBY), -1)
    return np.hstack([nearby, retrieved, np.where(under < count, under, -1)])
