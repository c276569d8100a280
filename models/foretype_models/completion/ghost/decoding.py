"""Greedy decoding: the likeliest token, then the likeliest after that one, and so on."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from foretype_models.completion.ghost.calibration import calibrated, follows_a_statement
from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.completion.ghost.site import Site
from foretype_models.completion.literals.candidates import LiteralPlace, Token
from foretype_models.completion.literals.model import likeliest_literal
from foretype_models.experts.context import CompletionContext
from foretype_models.ranking.ranker import Ranker, Ranking
from foretype_models.text.spacing import NEW_LINE, kind_of
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING
from foretype_models.text.word_list import EXACT

MOST_TOKENS = 60
LITERALS = [STRING, NUMBER, CHARACTER]
_LITERAL_KINDS = np.array([kind_of(it) for it in LITERALS])
_LEAST_LITERAL = 0.3  # a less probable literal is not looked for


class DecodedToken(NamedTuple):
    kind: str  # as the lexer gives it: the text itself, but for a literal's placeholder
    text: str
    probability: float  # given the tokens before it
    gap: str = ""  # the blank space before it
    is_conventional: bool = False  # a template dictates it, as in a getter's body

    def doubted(self, factor: float) -> "DecodedToken":
        """With the odds against it multiplied."""
        return self._replace(
            probability=self.probability / (self.probability + factor * (1 - self.probability))
        )


def text_of(tokens: Sequence[DecodedToken]) -> str:
    return "".join(it.gap + it.text for it in tokens)


class Step(NamedTuple):
    """The place of one token of ghost text."""

    context: CompletionContext
    typed: str  # of this token. The start of a literal is missing from `context`.
    written: tuple[DecodedToken, ...] = ()  # the tokens that `context` has generated

    def followed_by(self, token: DecodedToken) -> "Step":
        return Step(self.context.followed_by(token.kind), "", (*self.written, token))

    def gap_before(self, kind: str) -> str:
        if not self.written or self.context.query.language.is_plain:
            return ""
        previous, layout = self.written[-1].kind, self.context.layout
        if previous == ";" and not follows_a_statement(self.context):  # in the header of a loop
            return " " * (kind != ")")
        return (
            "\n" if layout.after(previous)[kind_of(kind), NEW_LINE] > 0.5 else layout.between(previous, kind)
        )


Choose = Callable[[Step], DecodedToken | None]


def decode(site: Site, selected: str, choose: Choose, give_way: Callable[[], None]) -> Iterator[DecodedToken]:
    """Yields the tokens of `selected`, which are certain, and then those that are chosen."""
    language, step = site.context.query.language, Step(site.context, site.typed)
    checker, certain, last = language.service(GhostChecker), list[DecodedToken](), 0
    for kind, start, end in language.scan(selected):
        certain.append(DecodedToken(kind, selected[start:end], 1.0, selected[last:start]))
        last = end
    while token := certain.pop(0) if certain else choose(step):
        yield token._replace(is_conventional=checker.follows_a_template(step.context, token.kind))
        certain = certain or [
            DecodedToken(it, it, 1.0) for it in checker.certain_after(step.context, token.kind)
        ]
        step = step.followed_by(token)
        give_way()


def calibrated_token(ranker: Ranker, step: Step) -> DecodedToken | None:
    """The ranker's likeliest token, with the chance that it is right in a real change."""
    known = step.context.cached(_calibrated_tokens)
    key = step.typed, step.context.query.dynamic_weight, *(it.text for it in step.written)
    if key not in known:
        found = next(likeliest_tokens(ranker, step), None)
        known[key] = found and found._replace(
            probability=calibrated(step.context, found.kind, found.probability)
        )
    return known[key]


def _calibrated_tokens(context: CompletionContext) -> dict[tuple[object, ...], DecodedToken | None]:
    return {}


def likeliest_tokens(ranker: Ranker, step: Step) -> Iterator[DecodedToken]:
    """With the ranker's own probabilities. They end at a literal whose text cannot be guessed."""
    for kind, probability in token_probabilities(ranker, step).items():
        if kind not in LITERALS:
            yield DecodedToken(kind, kind, probability, step.gap_before(kind))
            continue
        written = [Token(it.kind, it.text) for it in step.written]
        found = likeliest_literal(
            LiteralPlace(step.context.buffer, step.context.cursor, written), kind, step.typed
        )
        if not found:
            return
        yield DecodedToken(kind, found.text, probability * found.probability, step.gap_before(kind))


def token_probabilities(ranker: Ranker, step: Step) -> dict[str, float]:
    """Of the tokens that begin with what is typed, as the lexer gives them. The likeliest come first."""
    context = step.context
    if step.typed != context.typed:
        return (
            {}
            if step.typed in ("0", "1")
            else {{'"': STRING, "'": CHARACTER}.get(step.typed[0], NUMBER): 1.0}
        )
    ranking = ranker.rank(context) or Ranking([], np.zeros(0), np.zeros(0, np.int64), np.zeros(0))
    if not context.query.language.is_plain:  # where literals and blanks are tokens like any other
        if not context.typed and 1 - ranking.probabilities.sum() > _LEAST_LITERAL:
            ranking = _with_literals(ranker, context, ranking)
        if ranking.words and not context.generated:
            ranking = ranking.given_spacing(context)
    probabilities = ranking.probabilities * (ranking.match_scores == EXACT)
    order = np.argsort(-probabilities, kind="stable")[: np.count_nonzero(probabilities)]
    return dict(zip((ranking.words[it] for it in order.tolist()), probabilities[order].tolist(), strict=True))


def _with_literals(ranker: Ranker, context: CompletionContext, ranking: Ranking) -> Ranking:
    """Literals are no candidates. The network says which part of the leftover probability is theirs."""
    network = np.exp(ranker.distribution(context).score([*LITERALS, *ranking.words]).astype(np.float64))
    literals, candidates = network[: len(LITERALS)], network[len(LITERALS) :]
    shares = literals / max(1 - candidates.sum(), literals.sum(), 1e-9)
    return Ranking(
        [*ranking.words, *LITERALS],
        np.append(ranking.probabilities, (1 - ranking.probabilities.sum()) * shares),
        np.append(ranking.kinds, _LITERAL_KINDS),
        np.append(ranking.match_scores, [EXACT] * len(LITERALS)),
    )
