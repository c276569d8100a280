"""What each kind of model is told, and what its guess is worth."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_models.text.tokens import FIXED_TOKENS, NUMBER, is_word
from foretype_training.evaluation.closed_model import ClosedModel
from foretype_training.evaluation.files import File
from foretype_training.evaluation.interface import rank_among
from foretype_training.evaluation.model_set import ModelSet
from foretype_training.evaluation.nested_counts import NestedCounts
from foretype_training.evaluation.plan import ProjectSetup
from foretype_training.evaluation.spelling import SpellingModel
from support.samples import java_class, random_checkpoint

UNSEEN = ProjectSetup("static", [], frozenset())


def predict_after(model, text):
    file = File.of_java("Next.java", text)
    return model.predict(file.before(len(file.tokens)))


def test_a_tie_is_lost():
    chances = np.array([0.3, 0.1 + 0.2, 0.4, 0.0])
    assert [rank_among(chances, row) for row in range(4)] == [3, 3, 1, 0]
    assert [rank_among(chances, row, barred=[2]) for row in range(4)] == [2, 2, 0, 0]


def test_a_prefix_says_nothing_of_the_token_or_the_space_before_it():
    texts = ["int a\n= b.c", "int a\n= b . c", "int a\n= b /* next */\n\t+ 1; int z;", "int a\n= b;"]
    prefixes = [File.of_java("A.java", text).before(4) for text in texts]
    assert prefixes == [prefixes[0]] * 4
    assert (prefixes[0].text, prefixes[0].lines) == ("int a\n= b", [0, 0, 1, 1])


def test_the_shipped_model_has_the_predictors_chances(tmp_path):
    model_set, predictor = ModelSet([], tmp_path), Predictor()
    model_set.add("shipped")
    text = "class Next { int twice(int retryLimit) { return"
    prediction = predict_after(model_set.models[0], text)
    listed = predictor.complete(
        predictor.open(), Query(f"{text} ", len(text) + 1, "Next.java", language=JAVA), 5
    )
    words = sorted(filter(is_word, prediction.words), key=prediction.rank)
    assert "retryLimit" in words
    assert words[:3] == [suggestion.word for suggestion in listed.suggestions[:3]]


def test_every_place_in_half_written_code_gets_a_guess(tmp_path):
    model_set = ModelSet([], tmp_path)
    model_set.add("shipped")
    file = File.of_java(
        "A.java", 'class A {\r s = "open\r\n c = \'x\n # 1.e+ 0 . \'\\\'\' """\n""" a /* open'
    )
    chances = [
        model_set.models[0].predict(file.before(at)).log_probability(it) for at, it in enumerate(file.tokens)
    ]
    assert len(chances) > 15 and all(-200 < chance < 0 for chance in chances)


@pytest.mark.parametrize("name", ["checkpoint", "counts"])
def test_an_open_vocabulary_has_a_proper_distribution(name, tmp_path):
    random_checkpoint().save(tmp_path / "checkpoint")
    model_set = ModelSet([], tmp_path)
    model_set.add("counts" if name == "counts" else str(tmp_path / name))
    known = [File.of_java(f"Depot{number}.java", java_class(f"Depot{number}")) for number in range(2)]
    model_set.models[0].begin(ProjectSetup("maintenance", known, frozenset()))
    file = File.of_java("Next.java", java_class("Next", 1))
    # Nearly all of this spelling's weight is on a few short names, so the sum over every token can be taken.
    short = ["a", "b", "ab"]
    names = {*short, *random_checkpoint().vocabulary.names, *(it for one in known for it in one.tokens)}
    for position in range(0, len(file.tokens), 7):
        prediction = replace(
            model_set.models[0].predict(file.before(position)), spelling=SpellingModel(short * 500)
        )
        tokens = {*FIXED_TOKENS, *names, *file.tokens, *getattr(prediction, "words", ())}
        total = sum(math.exp(prediction.log_probability(token)) for token in tokens)
        assert (0.98 if position else 0.8) < total < 1 + 1e-5
        assert -5000 < prediction.log_probability("neverSeen" * 50) < -100


def test_the_spellings_of_all_names_sum_to_one():
    spelling = SpellingModel(["a", "b", "ab", "ba"] * 2000)
    names = ("".join(letters) for length in range(1, 12) for letters in product("ab", repeat=length))
    assert 0.99 < sum(math.exp(spelling.log_probability(name)) for name in names) <= 1


def test_counts_are_nested_as_worked_out_by_hand():
    counts = NestedCounts(SpellingModel([]))
    known = [File.of_java("Near.java", "a b"), File.of_java("far/Far.java", "a c a c")]
    counts.begin(ProjectSetup("maintenance", known, frozenset()))
    prediction = predict_after(counts, "a")
    # By order, b is 1/6, 1/3, 1/2 in the project and 1/2, 1, 1 in the directory; the file, all `a`, gets 1/5.
    assert prediction.probabilities[prediction.ids["b"]] == pytest.approx((3 / 8 + 7 / 8) / 2 * 4 / 5)
    assert [prediction.rank(token) for token in "abcd"] == [2, 1, 3, 0]


def test_counts_know_how_files_begin():
    counts = NestedCounts(SpellingModel([]))
    counts.begin(ProjectSetup("maintenance", [File.of_java("A.java", "package a.b.c.d;")], frozenset()))
    assert counts.predict(File.of_java("B.java", "package").before(0)).rank("package") == 1


@pytest.mark.parametrize("unk_as_word", [False, True])
def test_an_unknown_token_or_a_placeholder_is_a_hit_only_on_request(unk_as_word, ngram):
    tokens = ClosedModel("", ngram(["x = <unk> ;\n" * 9 + "x = y ;"], language="tokens"), unk_as_word)
    prediction = tokens.predict(File.of_ready_tokens("a", "x = stranger").before(2))
    assert (prediction.rank("stranger"), prediction.rank("y")) == ((1, 2) if unk_as_word else (0, 1))
    assert (prediction.log_probability("stranger") is not None) == unk_as_word
    for model in (
        ClosedModel("", ngram(["x = 7;\n" * 9]), unk_as_word),
        NestedCounts(SpellingModel([]), unk_as_word),
    ):
        model.begin(UNSEEN)
        assert predict_after(model, "x = 8; x = 9; x =").rank(NUMBER) == unk_as_word


def test_a_model_of_lines_guesses_past_the_end_of_one(ngram):
    prediction = predict_after(ClosedModel("", ngram(["first second\n" * 20])), "first second")
    assert prediction.rank("first") == 1
    assert 0.99 < prediction.probabilities.sum() < 1 + 1e-6


@pytest.mark.parametrize("way", [{}, {"sentence": "fixed", "length": 7}, {"sentence": "file"}])
def test_typing_a_file_teaches_what_learning_it_whole_does(way, ngram):
    model, file = ngram([java_class("Old")], **way), File.of_java("New.java", java_class("New"))
    typed, taught, static = (ClosedModel("", model) for _ in range(3))
    typed.begin(ProjectSetup("dynamic", [], frozenset()))
    for position in range(0, len(file.tokens), 11):
        typed.predict(file.before(position))
    typed.learn(file)
    taught.begin(ProjectSetup("maintenance", [file], frozenset()))
    first, second, third = (
        predict_after(it, "Audit.checkpoint(").probabilities for it in (typed, taught, static)
    )
    assert first == pytest.approx(second) and first != pytest.approx(third)
