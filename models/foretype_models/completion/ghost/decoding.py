"""Greedy decoding: the likeliest token, then the likeliest after that one, and so on."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foretype_models.completion.ghost.calibration import calibrated
from foretype_models.completion.ghost.checker import GhostChecker
from foretype_models.completion.literals.candidates import LiteralPlace, Token
from foretype_models.completion.literals.model import likeliest_literal
from foretype_models.experts.context import CompletionContext
from foretype_models.ranking.ranker import Ranker, Ranking
from foretype_models.text.spacing import kind_of
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING, is_name
from foretype_models.text.word_list import EXACT

MOST_TOKENS = 60
_LITERALS = [STRING, NUMBER, CHARACTER]
_LITERAL_KINDS = np.array([kind_of(it) for it in _LITERALS])
_LEAST_LITERAL = 0.3  # a less probable literal is not looked for


class DecodedToken(NamedTuple):
    kind: str  # as the lexer gives it: the text itself, but for a literal's placeholder
    text: str
    probability: float  # given the tokens before it


def decode(ranker: Ranker, context: CompletionContext, selected: str, literal: str) -> Iterator[DecodedToken]:
    """Yields the tokens of `selected`, which are certain, and then the likeliest ones.

    `literal` is the start of a literal that was typed at the cursor, and is missing from `context`.
    """
    known, written = context.cached(_decoded), list[Token]()
    language = context.query.language
    certain = [Token(kind, selected[start:end]) for kind, start, end in language.scan(selected)]
    while len(written) < MOST_TOKENS:
        if certain:
            token: DecodedToken | None = DecodedToken(*certain.pop(0), 1.0)
        else:
            key = (context.typed or literal, context.query.dynamic_weight, *written)
            if key not in known:
                found = likeliest_token(ranker, context, written, literal)
                known[key] = found and found._replace(
                    probability=calibrated(context, found.kind, found.probability)
                )
            token = known[key]
        if token is None:
            return
        yield token
        if not certain and is_name(token.kind):
            certain = [
                Token(it, it) for it in language.service(GhostChecker).certain_after(context, token.text)
            ]
        written.append(Token(token.kind, token.text))
        context, literal = context.followed_by(token.kind), ""


def _decoded(context: CompletionContext) -> dict[tuple[object, ...], DecodedToken | None]:
    """The tokens decoded from a place so far, which the next letter and a resumed request use again."""
    return {}


def likeliest_token(
    ranker: Ranker, context: CompletionContext, written: list[Token], literal: str
) -> DecodedToken | None:
    """With the ranker's own probability. `written` are the tokens that `context` has generated."""
    if literal in ("0", "1"):
        return None
    kind, probability = (
        ({'"': STRING, "'": CHARACTER}.get(literal[0], NUMBER), 1.0)
        if literal
        else _best_ranked(ranker, context)
    )
    if kind not in _LITERALS:
        return DecodedToken(kind, kind, probability) if probability else None
    found = likeliest_literal(LiteralPlace(context.buffer, context.cursor, written), kind, literal)
    return found and DecodedToken(kind, found.text, probability * found.probability)


def _best_ranked(ranker: Ranker, context: CompletionContext) -> tuple[str, float]:
    ranking = ranker.rank(context) or Ranking([], np.zeros(0), np.zeros(0, np.int64), np.zeros(0))
    is_plain = context.query.language.is_plain  # its literals and blanks are ranked as any token is
    if not (context.typed or is_plain) and 1 - ranking.probabilities.sum() > _LEAST_LITERAL:
        ranking = _with_literals(ranker, context, ranking)
    if not ranking.words:
        return "", 0.0
    if not (context.generated or is_plain):
        ranking = ranking.given_spacing(context)
    probabilities = ranking.probabilities * (ranking.match_scores == EXACT)
    return ranking.words[int(probabilities.argmax())], float(probabilities.max())


def _with_literals(ranker: Ranker, context: CompletionContext, ranking: Ranking) -> Ranking:
    """Literals are no candidates. The network says which part of the leftover probability is theirs."""
    network = np.exp(ranker.distribution(context).score([*_LITERALS, *ranking.words]).astype(np.float64))
    literals, candidates = network[: len(_LITERALS)], network[len(_LITERALS) :]
    shares = literals / max(1 - candidates.sum(), literals.sum(), 1e-9)
    return Ranking(
        [*ranking.words, *_LITERALS],
        np.append(ranking.probabilities, (1 - ranking.probabilities.sum()) * shares),
        np.append(ranking.kinds, _LITERAL_KINDS),
        np.append(ranking.match_scores, [EXACT] * len(_LITERALS)),
    )
