import numpy as np
import pytest

from foretype_models.baselines.language_model import END, END_ID, Preprocessing
from foretype_models.baselines.storage import is_papers_model, load_language_model, save_language_model
from support.token_texts import java_file

TEXT = java_file(999, methods=2)


@pytest.fixture(params=["static", "adapted"])
def either(request, model):
    if request.param == "static":
        return model
    copy = model.adaptable()
    copy.learn(copy.start(), model.preprocessing.stream(TEXT)[:40])
    return copy


def loss(model, tokens):
    chances, _ = model.probabilities(model.start(), tokens)
    return -np.log(chances[np.array(tokens) != END]).mean()


def test_probabilities_sum_to_one(either):
    tokens = [*either.preprocessing.stream(TEXT), "never", "seen", END, END, ";"]
    rows, _ = either.distributions(either.start(), tokens)
    assert rows.min() >= 0
    assert np.delete(rows, END_ID, 1).min() > 0
    np.testing.assert_allclose(rows.sum(1), 1, atol=1e-4)


def test_the_fast_paths_equal_the_step_path(either):
    tokens = either.preprocessing.stream(TEXT)
    state, rows, chances = either.start(), [], []
    for token in tokens:
        rows.append(either.distribution(state))
        chance, state = either.score(state, token)
        chances.append(chance)
    np.testing.assert_allclose(either.distributions(either.start(), tokens)[0], rows, rtol=1e-3, atol=1e-8)
    np.testing.assert_allclose(either.probabilities(either.start(), tokens)[0], chances, rtol=1e-3)


@pytest.mark.parametrize("way", ["read", "probabilities", "distributions"])
def test_state_is_carried_across_any_cut_and_can_be_used_again(either, way):
    tokens = either.preprocessing.stream(TEXT)[:50]
    whole, _ = either.probabilities(either.start(), tokens)
    for cut in (0, 1, 3, 4, 20, 21, 37):
        result = getattr(either, way)(either.start(), tokens[:cut])
        state = result if way == "read" else result[1]
        either.probabilities(state, ["int", "elsewhere", END])
        np.testing.assert_allclose(either.probabilities(state, tokens[cut:])[0], whole[cut:], rtol=1e-3)


def test_save_and_load_agree(model, models, tmp_path):
    save_language_model(model, tmp_path / "model")
    loaded, tokens = load_language_model(tmp_path / "model"), model.preprocessing.stream(TEXT)
    assert is_papers_model(tmp_path / "model") == (model is not models["pointer"])
    assert (loaded.vocabulary.words, loaded.preprocessing) == (model.vocabulary.words, model.preprocessing)
    copies = [model.adaptable(), loaded.adaptable()]
    for copy in copies:
        copy.learn(copy.start(), tokens)
    assert loss(loaded, tokens) == pytest.approx(loss(model, tokens), rel=1e-5)
    assert loss(copies[1], tokens) == pytest.approx(loss(copies[0], tokens), rel=1e-5)


def test_training_has_taught_it_the_order_of_tokens(model):
    tokens = model.preprocessing.stream(TEXT)
    assert loss(model, tokens) < loss(model, list(np.random.default_rng(0).permutation(tokens))) - 1


def test_only_the_copy_learns(model):
    tokens = model.preprocessing.stream("void ( close ; int ) send {\n" * 5)
    before, copy = loss(model, tokens), model.adaptable()
    assert loss(copy, tokens) == pytest.approx(before)
    copy.learn(copy.start(), tokens)
    assert loss(copy, tokens) < before - 0.05
    assert loss(model, tokens) == pytest.approx(before)


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
def test_a_sentence_is_a_line_of_code(line_break):
    text = 'int a = 0; // note\n\n/* two\nlines */ f("""\n  text\n  """, 2.5e3)\n;'.replace("\n", line_break)
    assert Preprocessing().sentences(text) == [
        ["int", "a", "=", "<number>", ";"],
        ["f", "(", "<string>", ",", "<number>", ")"],
        [";"],
    ]
    assert [len(sentence) for sentence in Preprocessing("fixed", 5).sentences(text)] == [5, 5, 2]
