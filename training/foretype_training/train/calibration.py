"""Fits ghost text's calibration, by asking for ghost text while real changes are typed again."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise
from random import Random

import numpy as np

from foretype_models.completion.ghost.calibration import WEIGHTS, calibration_features
from foretype_models.completion.ghost.decoding import MOST_TOKENS, DecodedToken, Step, likeliest_tokens
from foretype_models.completion.ghost.site import site_at
from foretype_models.completion.literals.candidates import Token
from foretype_models.experts.context import Query
from foretype_models.languages.java.checking.proposal import STATEMENT_ENDS
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.syntax.declarations import Library
from foretype_models.predictor import Predictor
from foretype_models.ranking.session import DocumentSession
from foretype_models.text.name_forms import split_accessor
from foretype_models.text.source_file import stem_of
from foretype_models.text.tokens import is_word
from foretype_training.data.versions import Versions
from foretype_training.train.mixer.changes import commits_between, typed_commit
from foretype_training.train.mixer.examples import Keystroke
from foretype_training.train.mixer.holes import places_in
from foretype_training.train.mixer.project_states import counted
from foretype_training.train.softmax_weights import fit_softmax_weights

Example = tuple[list[float], bool]  # the features of the likeliest token, and whether it came
_LEAST = 0.3  # no ghost text holds a less probable token
_MOST_IN_FILE, _MOST_IN_CHANGE = 120, 40  # examples, so that no large one sets the tone
_TEMPLATE_FILES = 60


def fit_calibration(examples: Sequence[Example]) -> dict[str, float]:
    """A logistic regression is a softmax over the token's features and a row of zeros."""
    rows = [(np.array([features, [0] * len(features)]), int(not came)) for features, came in examples]
    return fit_softmax_weights(rows, list(WEIGHTS))


def project_examples(predictor: Predictor, versions: Versions, library: Library, count: int) -> list[Example]:
    """Changes seldom write a constructor or an accessor, so some of those are typed again too."""
    random = Random(0)
    texts, commits = commits_between(versions, random)
    snapshot = counted(texts, library)

    def typed(versions: Versions, commits: list[list[str]]) -> Iterator[Example]:
        for keys in commits:
            for keystrokes in typed_commit(versions, keys, snapshot, random):
                yield from islice(_in_file(predictor, keystrokes, random), _MOST_IN_FILE)

    sample = {key: texts[key] for key in random.sample(sorted(texts), min(len(texts), _TEMPLATE_FILES))}
    emptied = Versions({key: _without_bodies(key, text) for key, text in sample.items()}, sample)
    bodies = islice(typed(emptied, [[key] for key in emptied.changed()]), count // 2)
    column = list(WEIGHTS).index("template")
    return [*islice(typed(versions, commits), count), *(it for it in bodies if it[0][column])]


def _without_bodies(key: str, text: str) -> str:
    """The file with its constructors and accessors emptied, whatever they hold."""
    places, name = places_in(text), ""
    bodies = []
    for place, following in pairwise(places):
        if place.method_end <= place.line_end and following.token == "(":
            name = place.token
        is_opening = place.token == "{" and place.method_end <= place.line_end < following.method_end
        if is_opening and (name == stem_of(key) or split_accessor(name)[0]):
            bodies.append((place.line_end, text.rfind("\n", 0, following.method_end)))
    for start, end in reversed(bodies):
        text = text[:start] + text[end:]
    return text


def _in_file(predictor: Predictor, keystrokes: Iterable[Keystroke], random: Random) -> Iterator[Example]:
    session = predictor.open()
    for number, run in enumerate(_runs(keystrokes)):
        if not number:
            predictor.catch_up(session, run[0].query)
        yield from islice(_typed(session, run, random), _MOST_IN_CHANGE)


def _runs(keystrokes: Iterable[Keystroke]) -> Iterator[list[Keystroke]]:
    """Those that follow each other with no other code between them."""
    run: list[Keystroke] = []
    for each in keystrokes:
        if run and lex(each.query.text[run[-1].place.end : each.place.start]):
            yield run
            run = []
        run.append(each)
    yield from [run] if run else ()


def _typed(session: DocumentSession, run: list[Keystroke], random: Random) -> Iterator[Example]:
    """Asks at a token, goes on while the answers are right, and asks again at the token that was missed."""
    text = run[-1].query.text
    wanted = [Token(it.place.token, text[it.place.start : it.place.end]) for it in run[:-1]]
    wanted.append(Token(run[-1].place.token, run[-1].place.token))
    if wanted[-1].kind in STATEMENT_ENDS:
        wanted.append(Token("", ""))  # the user is done
    at = 0
    while at < len(run):
        letters = random.choice([0, 1, 1, 2]) * (len(wanted[at].text) > 2)
        examples = list(_continued(session, _after(run[at], wanted[at].text[:letters]), letters, wanted[at:]))
        yield from examples
        at += max(sum(came for _, came in examples), 1)


def _after(keystroke: Keystroke, typed: str) -> Query:
    """The query once a token is begun, without the two spaces that hold its place."""
    query, start = keystroke.query, keystroke.place.start
    text, (*earlier, last) = query.text[:start] + typed + query.text[start + 2 :], query.edits
    edit = replace(last, text=text, end=last.end + len(typed) - 2)
    return replace(query, text=text, offset=start + len(typed), edits=(*earlier, edit))


def _continued(
    session: DocumentSession, query: Query, letters: int, wanted: list[Token]
) -> Iterator[Example]:
    site = site_at(session, query)
    if not site or len(site.typed) != letters:  # the cursor touches the word before it
        return
    step = Step(site.context, site.typed)
    for token in wanted[:MOST_TOKENS]:
        context, found = step.context, next(likeliest_tokens(session.ranker, step), None)
        if not found or found.probability < _LEAST:
            return
        if found.text != token.text and context.below[:1] == [found.text] and not is_word(found.kind):
            return  # it doubles the code after the cursor, so it is never shown
        yield calibration_features(context, found.kind, found.probability), found.text == token.text
        if found.text != token.text:
            return
        step = step.followed_by(DecodedToken(*token, 1.0))
