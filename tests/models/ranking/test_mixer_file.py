import numpy as np
import pytest

from foretype_models.experts.context import Query
from foretype_models.experts.expert import Expert
from foretype_models.languages.java.experts.registry import EXPERTS, LAYOUT
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_models.ranking.mixer import FORMAT, Mixer, layer_shapes
from foretype_models.text.spacing import KINDS

TEXT = "class A { int f(int count, int cost) { return co"


class Logger(Expert):
    name = "logger"
    feature_names = ("is log",)

    def propose(self, context):
        return ["log", "cog"]

    def features(self, context, candidates):
        return np.array([[word == "log"] for word in candidates])


def listed(mixer):
    predictor = Predictor(mixer=mixer)
    found = predictor.complete(predictor.open(), Query(TEXT, len(TEXT), language=JAVA), 100).suggestions
    return {it.word: it.confidence for it in found}


def test_features_have_distinct_names():
    assert len(set(LAYOUT.names)) == len(LAYOUT.names)
    assert len(set(LAYOUT.context_names)) == len(LAYOUT.context_names)


def test_an_unfitted_expert_and_the_order_of_experts_change_no_answer(tmp_path):
    Mixer.load(experts=EXPERTS).save(tmp_path / "mixer")
    changed = Mixer.load(tmp_path / "mixer", experts=[Logger, *reversed(EXPERTS)])
    assert listed(changed) == pytest.approx(listed(Mixer.load(experts=EXPERTS)), abs=1e-5)


def test_features_that_are_gone_are_dropped_and_the_rest_still_rank():
    mixer = Mixer.load(experts=[it for it in EXPERTS if it.name != "comments"])
    assert "comments" not in mixer.layout.expert_names
    assert set(list(listed(mixer))[:2]) == {"count", "cost"}


def test_an_older_mixers_weights_for_the_pointer_network_go_to_the_attentive_one(tmp_path):
    def saved(*features):
        shapes = {**layer_shapes(len(features), 0), "usual_gaps": (KINDS, KINDS, 3)}
        layers = {name: np.ones(shape, np.float32) for name, shape in shapes.items()}
        FORMAT.write(tmp_path / "mixer", {"features": features, "context_features": []}, layers)
        mixer = Mixer.load(tmp_path / "mixer", experts=EXPERTS)
        return {name: it for name, it in zip(mixer.layout.names, mixer.layers["direct"], strict=True) if it}

    assert saved("static/probability") == {"attentive/probability": 1}
    assert saved("static/probability", "attentive/probability") == {"attentive/probability": 2}
