from random import Random

import numpy as np
import pytest

from foretype_models.adaptation.learner import ORDINARY_JAVA, Learner
from foretype_models.adaptation.seen_spans import PASSES
from foretype_models.adaptation.state import Adaptation
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.pointer.session import StateCache
from foretype_models.project.record import FileRecord
from foretype_models.text.lexer import FIXED_TOKENS, PLACEHOLDERS, lex
from support.samples import java_class, random_checkpoint

PROJECT = [FileRecord.of(java_class(f"Depot{number}")) for number in range(12)]


@pytest.fixture(scope="module")
def static():
    return PointerCheckpoint.load()


def learned(static, records, adaptation=None, **options):
    learner = Learner(static, adaptation or Adaptation(static.digest), **options)
    list(learner.learn(records))
    return learner.adaptation


@pytest.fixture(scope="module")
def adapted(static):
    return learned(static, PROJECT)


def loss(checkpoint, text):
    reader, tokens, total = StateCache(PointerWeights(checkpoint)), lex(text)[:600], 0.0
    for at, token in enumerate(tokens):
        reader.read(tokens[:at], from_start=True)
        total -= reader.distribution().score([token])[0]
    return total / len(tokens)


def test_the_copy_predicts_a_new_file_of_the_project_better(static, adapted):
    assert loss(adapted.copy, java_class("Unseen")) < 0.8 * loss(static, java_class("Unseen"))


def test_the_static_network_never_changes(static, adapted):
    for name, array in PointerCheckpoint.load().weights.items():
        assert np.array_equal(static.weights[name], array)


def test_a_file_saved_again_teaches_only_what_changed(adapted):
    assert adapted.tokens_learned == sum(len(record.numbers) for record in PROJECT)
    assert (
        adapted.tokens_owed([FileRecord.of("// a note\n" + java_class("Depot0").replace("\n", "\r\n"))]) == 0
    )
    edited = FileRecord.of(java_class("Depot0").replace("seal();", "seal(); archive();", 1))
    assert 0 < adapted.tokens_owed([edited]) <= 20 * PASSES


def test_a_diverging_copy_is_rolled_back(static, adapted):
    more = [*PROJECT, FileRecord.of(java_class("Annex", methods=20))]
    assert learned(static, more, adapted, learning_rate=1e4).copy is adapted.copy


def test_junk_does_not_make_the_copy_forget_java(static):
    random, words = Random(0), [*FIXED_TOKENS[len(PLACEHOLDERS) :], "zq", "Xv"]
    junk = [FileRecord.of(" ".join(random.choices(words, k=1500))) for _ in range(6)]
    ordinary = ORDINARY_JAVA.read_text()
    copy = learned(static, junk).copy
    assert copy is not None and loss(copy, ordinary) < loss(static, ordinary) + 0.6


def test_what_was_learned_survives_storage(static, adapted, tmp_path):
    adapted.save(tmp_path / "learned")
    loaded = Adaptation.load(tmp_path / "learned", static)
    assert (loaded.tokens_owed(PROJECT), loaded.tokens_learned) == (0, adapted.tokens_learned)
    assert loss(loaded.copy, java_class("Unseen")) == pytest.approx(
        loss(adapted.copy, java_class("Unseen")), 0.01
    )


def test_other_static_weights_inherit_the_copy_and_the_tally_and_relearn(adapted, tmp_path):
    adapted.save(tmp_path / "learned")
    loaded = Adaptation.load(tmp_path / "learned", random_checkpoint())
    assert (loaded.copy, loaded.tokens_learned) == (None, adapted.tokens_learned)
    unseen = java_class("Unseen")
    assert loss(loaded.serving, unseen) == pytest.approx(loss(adapted.copy, unseen), 0.01)
    assert loaded.tokens_owed(PROJECT) == PASSES * adapted.tokens_learned
