import weakref

import numpy as np
import pytest
import torch

from foretype_models.baselines.pointer.batches import BatchStream
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.pointer.module import PointerModule
from foretype_models.baselines.pointer.objective import Objective
from foretype_models.baselines.pointer.session import StateCache
from foretype_models.errors import ForetypeError
from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.predictor import Predictor
from foretype_models.tensors.tensor_file import NewerFormatError, TensorFormat
from foretype_models.text.tokens import FIXED_INDEX, FIXED_TOKENS, NAME_CLASS, is_name
from support.samples import java_class, random_checkpoint

TOKENS = lex(java_class("Depot", methods=3))


def forecast_after(reader, tokens):
    reader.read(tokens, from_start=True)
    return reader.distribution()


def test_serving_gives_the_probabilities_of_training():
    """Every name is in the vocabulary here, so that both normalise over the same ones."""
    small = random_checkpoint()
    vocabulary = Vocabulary(sorted(set(filter(is_name, TOKENS))), small.vocabulary.pieces)
    table = np.random.default_rng(1).normal(0, 0.3, (vocabulary.rows, 12)).astype(np.float32)
    checkpoint = PointerCheckpoint(small.shape, vocabulary, {**small.weights, "table": table})
    network = PointerModule(checkpoint.shape, vocabulary.rows).eval()
    network.load_weights(checkpoint.weights)
    words = [*FIXED_TOKENS, *vocabulary.names]
    lanes = BatchStream(np.array([words.index(token) for token in TOKENS]), [(0, len(TOKENS))], 1, 16)
    objective, carry, trained = Objective(network, vocabulary, words), network.blank(1), 0.0
    with torch.no_grad():
        for step in range(len(lanes)):
            outcome = objective.evaluate(lanes[step], carry)
            carry, trained = outcome.reading.state, trained + float(outcome.loss)

    reader, served = StateCache(PointerWeights(checkpoint)), 0.0
    for at, token in enumerate(TOKENS):
        forecast = forecast_after(reader, TOKENS[:at])
        served -= forecast.classes[FIXED_INDEX.get(token, NAME_CLASS)]
        if is_name(token):
            served -= np.logaddexp(*forecast.score_in_parts([token])[1:])[0]
    assert served == pytest.approx(trained, rel=2e-3)


def test_probabilities_sum_to_one():
    forecast = forecast_after(StateCache(PointerWeights(random_checkpoint())), TOKENS)
    assert np.exp(forecast.classes).sum() == pytest.approx(1, abs=1e-4)
    assert np.exp(forecast.generated).sum() + sum(forecast.copied.values()) == pytest.approx(1, abs=1e-4)


def test_weights_are_freed_as_soon_as_they_are_dropped():
    weights = PointerWeights(random_checkpoint())
    weights.vectors(TOKENS)
    alive = weakref.ref(weights)
    del weights
    assert alive() is None


def test_cached_state_equals_a_fresh_reading():
    weights = PointerWeights(random_checkpoint())
    reader = StateCache(weights)
    for tokens in (TOKENS, TOKENS[:40], [*TOKENS[:20], "other", *TOKENS[20:]], [], TOKENS[5:]):
        cached, fresh = forecast_after(reader, tokens), forecast_after(StateCache(weights), tokens)
        assert cached.classes == pytest.approx(fresh.classes, abs=1e-4)
        assert cached.copied == pytest.approx(fresh.copied, abs=1e-4)


@pytest.fixture
def saved(tmp_path):
    random_checkpoint().save(tmp_path / "network.safetensors")
    return tmp_path / "network.safetensors"


def test_a_checkpoint_loads_as_it_was_saved(saved):
    loaded, original = PointerCheckpoint.load(saved), random_checkpoint()
    assert (loaded.shape, loaded.vocabulary.names) == (original.shape, original.vocabulary.names)
    for name, array in original.weights.items():
        assert loaded.weights[name] == pytest.approx(array, abs=1e-3)
    assert [path.name for path in saved.parent.iterdir()] == [saved.name]


def test_damage_anywhere_is_reported_or_harmless(saved):
    data, digest, random = saved.read_bytes(), PointerCheckpoint.load(saved).digest, np.random.default_rng(0)
    refused = 0
    for at in [*range(16), *random.integers(len(data), size=200).tolist()]:
        for damaged in (data[:at], data[:at] + bytes([data[at] ^ 0x11]) + data[at + 1 :]):
            saved.write_bytes(damaged)
            try:
                assert PointerCheckpoint.load(saved).digest == digest
            except ForetypeError as error:
                assert str(saved) in str(error) and "\n" not in str(error)
                refused += 1
    assert refused > 420


def test_a_newer_checkpoint_asks_for_an_upgrade(saved):
    TensorFormat("checkpoint", PointerCheckpoint.format.version + 1).write(saved, {}, {})
    with pytest.raises(NewerFormatError, match="upgrade Foretype"):
        PointerCheckpoint.load(saved)


def test_another_kind_of_file_is_refused(saved):
    TensorFormat("mixer", 1).write(saved, {}, {})
    with pytest.raises(ForetypeError, match="is not a Foretype checkpoint"):
        PointerCheckpoint.load(saved)


def test_weights_that_do_not_fit_the_config_are_refused(saved):
    small = random_checkpoint()
    PointerCheckpoint(small.shape, Vocabulary(["one"], []), small.weights).save(saved)
    with pytest.raises(ForetypeError, match="do not fit"):
        PointerCheckpoint.load(saved)


def test_it_serves_in_the_networks_place_beside_the_other_experts(saved):
    predictor, text = Predictor(saved), java_class("Long", 30)[:-3] + " int f(Vault vault) { return vau"
    session, query = predictor.open(), Query(text, len(text), language=JAVA)
    predictor.catch_up(session, query)
    assert predictor.complete(session, query, 5).suggestions[0].word == "vault"
    served = session.ranker.distribution(session.locate(query))
    assert served.weights.shape == random_checkpoint().shape
