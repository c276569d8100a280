from dataclasses import replace

import numpy as np
import pytest

from foretype_models.errors import ForetypeError
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.network.batch_reader import FileToRead, predict_files
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_models.network.dynamic import descent
from foretype_models.network.dynamic import state as state_module
from foretype_models.network.dynamic.learner import learn
from foretype_models.network.dynamic.passages import passages_of, unlearned
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.record import FileRecord
from foretype_models.text.tokens import FIXED_TOKENS, is_name
from support.samples import java_class, random_attentive_checkpoint

PROJECT = {f"Depot{number}.java": FileRecord.of(java_class(f"Depot{number}"), JAVA) for number in range(12)}
TOKENS = sum(len(record.numbers) for record in PROJECT.values())


def learned(weights, files, state=None):
    state = state or LearnedState.blank(weights)
    *_, last = learn(weights, state, list(unlearned(files, state.passages)))
    return last.state


def due(state, text):
    return sum(it.size for it in unlearned({"": FileRecord.of(text, JAVA)}, state.passages))


def predictions(weights, text):
    """The static distribution at each name of a file, with that name."""
    tokens = lex(text)
    places = [at for at, token in enumerate(tokens) if is_name(token)]
    for block in predict_files(weights, [FileToRead("Unseen", tokens, places, [len(tokens)] * len(places))]):
        yield from ((block.distribution(row), tokens[at]) for row, at in enumerate(block.places))


@pytest.fixture(scope="module")
def weights():
    return AttentiveWeights(AttentiveCheckpoint.load())


@pytest.fixture(scope="module")
def tiny():
    return AttentiveWeights(random_attentive_checkpoint())


@pytest.fixture(scope="module")
def state(weights):
    return learned(weights, PROJECT)


def test_the_copy_predicts_a_new_file_of_the_project_better(weights, state):
    static = dynamic = 0.0
    for distribution, name in predictions(weights, java_class("Unseen")):
        words = list(dict.fromkeys([name, *state.copy.names]))
        static -= distribution.score(words)[0]
        dynamic -= state.copy.score(distribution, words)[0]
    assert dynamic < 0.8 * static


def test_the_copy_moves_probability_only_among_names(weights, state):
    distribution = next(it for it, name in predictions(weights, java_class("Unseen")) if name == "Audit")
    names = list({*weights.vocabulary.names, *distribution.copied})
    words = [*FIXED_TOKENS, *names]
    static, dynamic = np.exp(distribution.score(words)), np.exp(state.copy.score(distribution, words))
    assert (dynamic[: len(FIXED_TOKENS)] == static[: len(FIXED_TOKENS)]).all()
    assert dynamic.sum() == pytest.approx(static.sum(), abs=1e-4) and not np.allclose(dynamic, static)


def test_learning_changes_neither_the_static_network_nor_the_earlier_copy(weights, state):
    before = state.copy.vectors.copy()
    after = learned(weights, {"Annex.java": FileRecord.of(java_class("Annex"), JAVA)}, state)
    assert (state.copy.vectors == before).all() and (after.copy.vectors[: len(before)] != before).any()
    for name, array in AttentiveCheckpoint.load().weights.items():
        assert np.array_equal(weights.checkpoint.weights[name], array)


def test_only_new_and_finished_statements_are_due(state):
    text = java_class("Depot0")
    assert state.tokens_learned == TOKENS
    assert due(state, "// a note\n" + text.replace("\n", "\r\n")) == due(state, "") == 0
    assert 0 < due(state, text.replace("seal();", "seal(); archive();", 1)) <= 20
    begun = text[: text.rindex("return")]
    assert (due(state, begun + "archive()"), due(state, begun + "archive();")) == (0, 4)


@pytest.mark.parametrize("text", ["{}", "package a; import b.C;", "a;", "int a = ;" * 300])
def test_a_file_with_few_or_no_names_is_learned(tiny, text):
    state = learned(tiny, {"A.java": FileRecord.of(text, JAVA)})
    assert state.tokens_learned == len(lex(text)) and np.isfinite(state.copy.vectors).all()


def test_the_copy_is_bounded_and_keeps_its_newest_names(tiny, monkeypatch):
    monkeypatch.setattr(descent, "MOST_NAMES", 20)
    monkeypatch.setattr(descent, "_NEWEST_KEPT", 5)
    state = learned(tiny, {"A.java": FileRecord.of("class A { int zqNew; }", JAVA)}, learned(tiny, PROJECT))
    assert len(state.copy.names) == 20 and "zqNew" in state.copy.index


def test_a_full_table_of_passages_keeps_those_of_the_present_files(state, monkeypatch):
    kept = PROJECT["Depot0.java"]
    assert state.bounded([kept]) is state
    monkeypatch.setattr(state_module, "MOST_PASSAGES", 10)
    assert set(state.bounded([kept]).passages) == set(passages_of(kept)[0])


def test_what_was_learned_survives_storage_and_goes_on_alike(weights, state, tmp_path):
    state.save(tmp_path / "learned")
    loaded, more = (
        LearnedState.load(tmp_path / "learned", weights),
        {"A": FileRecord.of(java_class("A"), JAVA)},
    )
    assert not any(unlearned(PROJECT, loaded.passages)) and loaded.tokens_learned == TOKENS
    assert (learned(weights, more, loaded).copy.vectors == learned(weights, more, state).copy.vectors).all()


def test_other_static_weights_keep_the_tally_and_learn_again(tiny, state, tmp_path):
    state.save(tmp_path / "learned")
    loaded = LearnedState.load(tmp_path / "learned", tiny)
    assert (loaded.copy, loaded.tokens_learned) == (None, TOKENS)
    again = learned(tiny, PROJECT, loaded)
    assert again.copy.names and again.tokens_learned == TOKENS


def test_weights_that_do_not_fit_their_names_are_refused(weights, state, tmp_path):
    replace(state, copy=replace(state.copy, names=["one"])).save(tmp_path / "learned")
    with pytest.raises(ForetypeError, match="damaged"):
        LearnedState.load(tmp_path / "learned", weights)
