import numpy as np
import pytest

from foretype_models.errors import ForetypeError
from foretype_models.experts.context import Query
from foretype_models.experts.expert import Expert
from foretype_models.experts.registry import EXPERTS
from foretype_models.predictor import Predictor
from foretype_models.ranking.features import LAYOUT
from foretype_models.ranking.mixer import Mixer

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
    found = predictor.complete(predictor.open(), Query(TEXT, len(TEXT)), 100).suggestions
    return {it.word: it.confidence for it in found}


def test_features_have_distinct_names():
    assert len(set(LAYOUT.names)) == len(LAYOUT.names)
    assert len(set(LAYOUT.context_names)) == len(LAYOUT.context_names)


def test_an_unfitted_expert_and_the_order_of_experts_change_no_answer(tmp_path):
    Mixer.load().save(tmp_path / "mixer")
    changed = Mixer.load(tmp_path / "mixer", [Logger, *reversed(EXPERTS)])
    assert listed(changed) == pytest.approx(listed(Mixer.load()), abs=1e-5)


def test_a_mixer_whose_features_are_gone_is_refused():
    with pytest.raises(ForetypeError, match="fit it again"):
        Mixer.load(experts=EXPERTS[1:])
