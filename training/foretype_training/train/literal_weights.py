"""Fits the weights by which ghost text chooses a literal, by typing the literals of some projects."""

from collections.abc import Iterable, Iterator
from random import Random

from foretype_models.completion.literals.candidates import FEATURE_NAMES, LiteralPlace, literal_candidates
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import scan
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lines import end_of_line
from foretype_models.text.token_buffer import TokenBuffer
from foretype_models.text.tokens import CHARACTER, NUMBER, STRING
from foretype_training.train.softmax_weights import fit_softmax_weights

_FILES, _LITERALS_PER_FILE = 120, 8


def examples(texts: dict[str, str], random: Random) -> Iterator[tuple[Floats, int]]:
    """Types some literals of a project. Yields the candidates' features, and the row of the right one."""
    for key in random.sample(sorted(texts), min(len(texts), _FILES)):
        text, buffer = texts[key], TokenBuffer(JAVA)
        literals = [it for it in scan(text) if it[0] in (STRING, CHARACTER, NUMBER)]
        for kind, start, end in random.sample(literals, min(len(literals), _LITERALS_PER_FILE)):
            below = random.choice(["", text[end_of_line(text, end) :]])
            buffer.update(f"{text[:start]}  {below}")
            if cursor := buffer.cursor(start + 1):
                literal, quote = text[start:end], int(kind != NUMBER)
                for length in (0, min(quote + random.choice([1, 1, 2, 3, 5, 8, 12]), len(literal) - quote)):
                    place = LiteralPlace(buffer, cursor, ())
                    found, features = literal_candidates(place, kind, literal[:length])
                    yield features, found.index(literal) if literal in found else len(found)


def fit_literal_weights(projects: Iterable[dict[str, str]]) -> dict[str, float]:
    random = Random(0)
    return fit_softmax_weights([it for texts in projects for it in examples(texts, random)], FEATURE_NAMES)
