import pytest

from foretype_models.experts.context import Query
from foretype_models.predictor import Predictor
from foretype_models.ranking.features import EXPERTS
from foretype_models.ranking.shares import expert_parts, explain

TEXT = "class A { void f() {\n" + "mystery.zorble(1);\n" * 5 + "mystery."


def test_the_parts_add_up_and_go_to_the_experts_that_know(monkeypatch):
    predictor, weighed = Predictor(), []
    weigh = predictor.weigh
    monkeypatch.setattr(predictor, "weigh", lambda query, it: weighed.append(it) or weigh(query, it))
    (best, shares), *_ = explain(predictor, Query(TEXT, len(TEXT)), 3)
    share_of = dict(zip(EXPERTS, shares, strict=True))
    assert best.word == "zorble"
    assert shares.sum() == pytest.approx(best.probability, abs=1e-4)
    assert share_of["dynamic"] == share_of["project counts"] == 0  # there is no project
    assert share_of["file counts"] > max(share_of["structure"], share_of["resemblance"], 0.2)
    parts = expert_parts(predictor.mixer, weighed[0])
    assert parts.sum(1) == pytest.approx(predictor.mixer.chances(weighed[0]), abs=1e-5)
