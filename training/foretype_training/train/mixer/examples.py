"""Types files as people do, and records the evidence at each token with the token that came."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import numpy as np
from threadpoolctl import threadpool_limits

from foretype_models.experts.context import Query
from foretype_models.experts.networks import NetworkWeights
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.networks.pointer.inference import Weights
from foretype_models.ranking.features import CandidateFeatures
from foretype_models.ranking.mixer import Mixer
from foretype_models.ranking.ranker import MixerRanker
from foretype_models.ranking.session import DocumentSession
from foretype_models.text.lexer import end_of_line, is_name, is_word, scan
from foretype_models.text.spacing import KINDS
from foretype_training.train.mixer.project_states import ProjectState, Stage, project_states

_MOST_TOKENS = 4000  # of each file
_EXAMPLES_PER_FILE = 120
_LEAST_RATE = 0.3  # of a long file one stretch is typed, since reading tokens costs time too
_PUNCTUATION_KEPT = 0.4  # it is easy and plentiful, so less is kept and it counts for more
_IMPORTS_KEPT = 0.15
_ANY_GAPS = np.full((KINDS, KINDS, 3), 1 / 3, np.float32)  # spacing is no part of the evidence
_IMPORT_LINE = re.compile(r"^import .*;", re.MULTILINE)


@dataclass(frozen=True)
class Example:
    evidence: CandidateFeatures
    token: str
    typed: int  # letters
    weight: float
    stage: Stage
    in_import: bool

    @property
    def answer(self) -> int:
        """The token's row, or -1 if it was no candidate."""
        return self.evidence.words.index(self.token) if self.token in self.evidence.words else -1


def project_examples(
    texts: dict[str, str], count: int, checkpoint: Path, libraries: list[Path], seed: int
) -> list[Example]:
    """About `count` examples, over all the circumstances that the project can be in."""
    static, random = Checkpoint.load(checkpoint), Random(seed)
    weights, examples = Weights(static), list[Example]()
    with threadpool_limits(1):
        for state in project_states(texts, static, ArchiveLibrary(libraries), random):
            wanted = len(examples) + state.share * count
            per_file = max(_EXAMPLES_PER_FILE, 2 * state.share * count / len(state.unseen))
            for key in random.sample(state.unseen, len(state.unseen)):
                if len(examples) >= wanted:
                    break
                ranker = MixerRanker(
                    Mixer({}, _ANY_GAPS), NetworkWeights(weights)
                )  # only its features are read
                examples += _type(ranker, key, texts[key], state, per_file, random)
    return examples


def _type(
    ranker: MixerRanker, key: str, text: str, state: ProjectState, count: float, random: Random
) -> Iterator[Example]:
    session = DocumentSession(ranker, _ANY_GAPS)
    if random.random() < 0.25:
        text = _IMPORT_LINE.sub("", text)  # people seldom type imports first
    below = random.choices(["nothing", "later lines", "all"], [0.45, 0.45, 0.1])[0]
    tokens = list(scan(text))[:_MOST_TOKENS]
    span = min(len(tokens), round(count / _LEAST_RATE))
    first, rate = random.randint(0, len(tokens) - span), min(count / (span + 1), 0.7)
    in_import = False
    for number, (token, start, end) in enumerate(tokens[: first + span]):
        importing, in_import = in_import, token in ("import", "package") or (in_import and token != ";")
        kept = 1.0 if is_word(token) else _PUNCTUATION_KEPT
        if number < first or random.random() >= rate * kept * (_IMPORTS_KEPT if importing else 1):
            continue
        rest = {
            "nothing": "",
            "later lines": text[end_of_line(text, end) :],
            "all": text[end:],
        }
        # Spaces keep the cursor off its neighbours, or at the `.` of `list.` it would be on `list`.
        spaced = f"{text[:start]}  {rest[below]}"
        context = session.locate(Query(spaced, start + 1, key, state.knowledge))
        if context is None:
            continue
        lengths = [0]
        if is_word(token) and random.random() < (0.55 if is_name(token) else 0.2):
            lengths.append(1 if random.random() < 0.65 else random.randint(1, len(token)))
        for length in lengths:
            if evidence := ranker.features(replace(context, typed=token[:length])):
                evidence = replace(evidence, columns=evidence.columns.astype(np.float16))
                yield Example(evidence, token, length, 1 / kept, state.stage, importing)
