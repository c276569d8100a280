"""Greedy decoding: the likeliest token, then the likeliest after that one, and so on."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from foretype_models.completion.call_brackets import certain_brackets
from foretype_models.completion.ghost.conventions import conventional_getter, conventional_token
from foretype_models.completion.ghost.indentation import STATEMENT_ENDS
from foretype_models.completion.legality import sure_meaning
from foretype_models.completion.literals.candidates import LiteralPlace, Token
from foretype_models.completion.literals.model import likeliest_literal
from foretype_models.experts.context import CompletionContext
from foretype_models.experts.name_generation import generate_names
from foretype_models.java.syntax.declarations import Import
from foretype_models.ranking.ranker import Ranker, Ranking
from foretype_models.text.lexer import CHARACTER, NUMBER, STRING, is_name, is_word, scan
from foretype_models.text.spacing import kind_of
from foretype_models.text.word_list import EXACT

MOST_TOKENS = 60  # the networks' caches have room for 64
_LITERALS = [STRING, NUMBER, CHARACTER]
_LITERAL_KINDS = np.array([kind_of(it) for it in _LITERALS])
_LEAST_LITERAL = 0.3  # a less probable literal is not looked for
_PACKAGE_AS_FOLDERS = 0.95  # build tools expect a file's folders to spell its package
_OVERRULES_CONVENTION = 0.75  # a project may have its own way
# The mixer is fitted by retyping finished files, and new code surprises it more. These settings scale its
# log-odds, and shift those of a word with no letter typed, since its first letter will tell more.
_SLOPE, _FIRST_WORD_SHIFT, _LATER_WORD_SHIFT = 0.625, -0.75, -1.25


class DecodedToken(NamedTuple):
    kind: str  # as the lexer gives it: the text itself, but for a literal's placeholder
    text: str
    probability: float  # given the tokens before it
    needs_import: Import | None = None


def decode(ranker: Ranker, context: CompletionContext, selected: str, literal: str) -> Iterator[DecodedToken]:
    """Yields the tokens of `selected`, which are certain, and then the likeliest ones.

    `literal` is the start of a literal that was typed at the cursor, and is missing from `context`.
    """
    known, written = context.cached(_decoded), list[Token]()
    certain = [Token(kind, selected[start:end]) for kind, start, end in scan(selected)]
    while len(written) < MOST_TOKENS:
        if certain:
            token: DecodedToken | None = _with_import(context, *certain.pop(0), 1.0)
        else:
            key = (context.typed or literal, context.query.dynamic_weight, *written)
            if key not in known:
                known[key] = _likeliest(ranker, context, written, literal)
            token = known[key]
        if token is None:
            return
        yield token
        if not certain and is_name(token.kind):
            certain = [Token(it, it) for it in certain_brackets(token.text, context)]
        written.append(Token(token.kind, token.text))
        context, literal = context.followed_by(token.kind), ""


def _decoded(context: CompletionContext) -> dict[tuple[object, ...], DecodedToken | None]:
    """The tokens decoded from a place so far, which the next letter and a resumed request use again."""
    return {}


def _likeliest(
    ranker: Ranker, context: CompletionContext, written: list[Token], literal: str
) -> DecodedToken | None:
    if literal:
        kind = {'"': STRING, "'": CHARACTER}.get(literal[0], NUMBER)
        return None if literal in ("0", "1") else _literal(context, written, kind, literal, 1.0)
    token, probability = _best_ranked(ranker, context, is_first=not written)
    calibrated = _calibrated(probability, context, is_word(token) and not context.typed)
    if conventional := _conventional(context, is_first=not written):
        if conventional[0] == token:
            calibrated = max(calibrated, conventional[1])
        elif calibrated < _OVERRULES_CONVENTION:
            token, calibrated = conventional
    if token in _LITERALS:
        return _literal(context, written, token, "", probability)
    if not calibrated or not sure_meaning(context, token) or _is_guessed_package(token, context):
        return None
    return _with_import(context, token, token, calibrated)


def _best_ranked(ranker: Ranker, context: CompletionContext, is_first: bool) -> tuple[str, float]:
    ranking = ranker.rank(context) or Ranking([], np.zeros(0), np.zeros(0, np.int64), np.zeros(0))
    if not context.typed and 1 - ranking.probabilities.sum() > _LEAST_LITERAL:
        ranking = _with_literals(ranker, context, ranking)
    if not ranking.words:
        return "", 0.0
    if is_first:
        ranking = ranking.given_spacing(context)
    probabilities = ranking.probabilities * (ranking.match_scores == EXACT)
    return ranking.words[int(probabilities.argmax())], float(probabilities.max())


def _literal(
    context: CompletionContext, written: list[Token], kind: str, typed: str, probability_of_kind: float
) -> DecodedToken | None:
    place = LiteralPlace(context.buffer, context.cursor, written)
    if not (found := likeliest_literal(place, kind, typed)):
        return None
    probability = probability_of_kind * found.probability
    is_guessed_copy = not found.is_renamed and len(typed) <= 2  # a quote and a letter tell little
    return DecodedToken(
        kind, found.text, _calibrated(probability, context, True) if is_guessed_copy else probability
    )


def _calibrated(probability: float, context: CompletionContext, is_before_a_letter: bool) -> float:
    shift = _LATER_WORD_SHIFT if context.generated else _FIRST_WORD_SHIFT
    likely = math.pow(probability, _SLOPE) * math.exp(shift * is_before_a_letter)
    return likely / (likely + math.pow(max(1 - probability, 0), _SLOPE))


def _conventional(context: CompletionContext, is_first: bool) -> tuple[str, float] | None:
    def is_field(name: str) -> bool:
        members = (it for declared in context.scope.outline.types for it in declared.members)
        return any(it.name == name and it.kind == "field" and not it.static for it in members)

    if context.semantics.place == "import":
        folders = (it for it in context.cached(generate_names) if it.startswith(context.typed))
        return next(((it, _PACKAGE_AS_FOLDERS) for it in folders), None)
    if (
        context.typed.startswith("get")
        and context.semantics.declaring
        and context.semantics.place == "members"
    ):
        names = context.cached(generate_names)
        return conventional_getter(context.above, [it for it in names if it.startswith(context.typed)])
    found = conventional_token(context.above, context.below, is_field)
    if not found or not found[0].startswith(context.typed):
        return None
    # Where the cursor touches the last token and a gap is due, the user has yet to type that gap.
    is_touching = is_first and not context.query.text[context.cursor.start - 1].isspace()
    previous = context.above[-1]
    is_gap_due = previous in STATEMENT_ENDS or context.layout.between(previous, found[0])
    return None if is_touching and is_gap_due else found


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


def _with_import(context: CompletionContext, kind: str, text: str, probability: float) -> DecodedToken:
    meaning = sure_meaning(context, kind) if is_name(kind) else None
    return DecodedToken(kind, text, probability, meaning.needs_import if meaning else None)


def _is_guessed_package(token: str, context: CompletionContext) -> bool:
    """The network knows the packages that it was trained on, which are nobody else's."""
    if context.semantics.place != "import" or not is_name(token):
        return False
    return not (
        context.is_in_use(token) or token in context.semantics.names or token in generate_names(context)
    )
