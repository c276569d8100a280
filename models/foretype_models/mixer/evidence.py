"""Candidates for the next token, and a row of numbers about each from every expert."""

from dataclasses import dataclass
from itertools import accumulate, islice

import numpy as np

from foretype_models.arrays import Floats, Integers
from foretype_models.counts import file_counts, project_counts
from foretype_models.counts.file_counts import FileCounts
from foretype_models.counts.followers import Followers
from foretype_models.counts.project_counts import ProjectMatches
from foretype_models.java.index import TypeIndex
from foretype_models.java.situation import Situation
from foretype_models.lexer import PLACEHOLDERS, START, STRING, is_name
from foretype_models.mixer import neural, resemblance, structure
from foretype_models.mixer.coinage import coin, stem_of
from foretype_models.network.runtime import Forecast
from foretype_models.spacing import kind_of
from foretype_models.word_list import NO_MATCH, affinity, highest

_WIDTHS = {
    "static": neural.COLUMNS,
    "dynamic": neural.COLUMNS,
    "file counts": file_counts.COLUMNS,
    "project counts": project_counts.COLUMNS,
    "structure": structure.COLUMNS,
    "resemblance": resemblance.COLUMNS,
}
_CONTEXT_WIDTHS = {
    "static": neural.CONTEXT_COLUMNS,
    "dynamic": neural.CONTEXT_COLUMNS + 2,
    "file counts": 3 * 6 + 2,
    "project counts": project_counts.TABLES * 6 + 1,
    "structure": structure.CONTEXT_COLUMNS,
    "typed": 4,
}
EXPERTS = tuple(_WIDTHS)
COLUMNS, CONTEXT_COLUMNS = sum(_WIDTHS.values()), sum(_CONTEXT_WIDTHS.values())
KINDS_BEFORE = 3


def _slices(widths: dict[str, int]) -> dict[str, slice]:
    ends = accumulate(widths.values())
    return {name: slice(end - width, end) for (name, width), end in zip(widths.items(), ends, strict=True)}


COLUMNS_OF, CONTEXT_COLUMNS_OF = _slices(_WIDTHS), _slices(_CONTEXT_WIDTHS)


@dataclass(frozen=True)
class Experts:
    """Everything that has a say on one next token."""

    above: list[str]
    key: str  # the file's path within its project
    situation: Situation
    types: TypeIndex
    static: Forecast
    dynamic: Forecast | None
    dynamic_gain: float  # nats a token that the dynamic copy saved on the code just above
    file: FileCounts
    project: ProjectMatches | None


@dataclass(frozen=True)
class Evidence:
    words: list[str]
    columns: Floats  # [words, COLUMNS]
    kinds: Integers  # [words]
    affinities: Floats  # [words]: how well each fits what is typed
    proposers: Integers  # [words]: a bit for each of EXPERTS that proposed it
    context: Floats  # [CONTEXT_COLUMNS]
    kinds_before: Integers  # [KINDS_BEFORE]
    static: Floats  # [words] log-probabilities
    dynamic: Floats


def gather(experts: Experts, typed: str) -> Evidence | None:
    """None if no candidate fits what is typed."""
    situation, above = experts.situation, experts.above
    coined = coin(situation, above, experts.key)
    proposers = _propose(experts, coined, typed)
    affinities = {word: affinity(typed, word) if typed else 0.0 for word in sorted(proposers)}
    words = [
        word for word, fit in affinities.items() if fit > NO_MATCH and _may_offer(word, above, situation)
    ]
    if not words:
        return None

    columns = np.zeros((len(words), COLUMNS), np.float32)
    context = np.zeros(CONTEXT_COLUMNS, np.float32)
    static, columns[:, COLUMNS_OF["static"]] = neural.describe_likelihood(experts.static, words)
    context[CONTEXT_COLUMNS_OF["static"]] = neural.describe_forecast(experts.static)
    dynamic = static
    if experts.dynamic:
        dynamic, columns[:, COLUMNS_OF["dynamic"]] = neural.describe_likelihood(experts.dynamic, words)
        gain = np.tanh(5 * experts.dynamic_gain)
        context[CONTEXT_COLUMNS_OF["dynamic"]] = [*neural.describe_forecast(experts.dynamic), 1, gain]
    columns[:, COLUMNS_OF["file counts"]] = experts.file.describe(words)
    lengths = [len(above), experts.file.tokens_below]
    context[CONTEXT_COLUMNS_OF["file counts"]] = _describe_sizes(lengths, experts.file.tables)
    if matches := experts.project:
        columns[:, COLUMNS_OF["project counts"]] = matches.describe(words)
        files = min(len(matches.view.counts.keys), 500)
        context[CONTEXT_COLUMNS_OF["project counts"]] = _describe_sizes([files], matches.tables)
    columns[:, COLUMNS_OF["structure"]] = structure.describe_declared(words, situation, experts.types, coined)
    context[CONTEXT_COLUMNS_OF["structure"]] = structure.describe_situation(situation, above)
    columns[:, COLUMNS_OF["resemblance"]] = resemblance.describe_resemblance(
        words, above, situation, stem_of(experts.key)
    )
    context[CONTEXT_COLUMNS_OF["typed"]] = [
        len(typed) > 0,
        len(typed) > 1,
        np.log1p(len(typed)),
        typed[:1].isupper(),
    ]
    return Evidence(
        words,
        columns,
        np.array([kind_of(word) for word in words]),
        np.array([affinities[word] for word in words], np.float32),
        np.array([proposers[word] for word in words]),
        context,
        np.array(
            [kind_of(token) for token in ([START] * KINDS_BEFORE + above[-KINDS_BEFORE:])[-KINDS_BEFORE:]]
        ),
        static,
        dynamic,
    )


def _describe_sizes(sizes: list[int], tables: list[Followers]) -> Floats:
    described: Floats = np.log1p(np.concatenate([np.array(sizes), *(table.totals for table in tables)])) / 5
    return described


def _propose(experts: Experts, coined: list[str], typed: str) -> dict[str, int]:
    matches = experts.project
    declared, pool = structure.propose_declared(experts.situation, experts.types, typed)
    if experts.situation.declaring and experts.situation.place == "members":
        declared += _undeclared(experts.file.unqualified(typed), experts.situation)
    if pool:
        scores = (experts.dynamic or experts.static).score(pool)[0]
        declared += [pool[number] for number in highest(scores, 16).tolist()]
    proposals = {
        "static": neural.propose_likely(experts.static, typed),
        "file counts": experts.file.propose(typed),
        "project counts": matches.propose(typed) if matches else [],
        "structure": declared,
        "resemblance": coined,
    }
    if experts.dynamic:
        # The copy remembers names that have since been renamed or deleted. Only the counts know.
        proposals["dynamic"] = [
            word
            for word in neural.propose_likely(experts.dynamic, typed)
            if not is_name(word) or experts.file.has(word) or (matches and matches.view.has(word))
        ]
    proposers: dict[str, int] = {}
    for expert, words in proposals.items():
        bit = 1 << EXPERTS.index(expert)
        for word in words:
            proposers[word] = proposers.get(word, 0) | bit
    return proposers


def _undeclared(used: list[str], situation: Situation) -> list[str]:
    """A member is often used before it is written."""
    return list(islice((name for name in used if name not in situation.names), 8))


def _may_offer(word: str, above: list[str], situation: Situation) -> bool:
    if word in PLACEHOLDERS or "\ufffd" in word:  # U+FFFD stands for a letter that could not be decoded
        return False
    if not situation.after_dot:
        return True
    if is_name(word):
        return not situation.exhaustive or word in situation.names
    receiver = above[-2] if len(above) > 1 else ")"
    is_value = receiver in (")", "this", "super", STRING) or (is_name(receiver) and receiver[0].islower())
    if word == "new":
        return is_value == (above[-1] == ".")  # `outer.new Inner()` and `Type::new`
    return word in ("<", "*") or (word in ("class", "this", "super") and not is_value)
