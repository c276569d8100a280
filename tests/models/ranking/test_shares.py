import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from foretype_models.ranking.shares import shapley_values

TEXT = "class A { void f() {\n" + "mystery.zorble(1);\n" * 5 + "mystery."


def test_the_parts_add_up_and_go_to_the_experts_that_know():
    predictor, query = Predictor(), Query(TEXT, len(TEXT), language=JAVA)
    (best, shares), *_ = predictor.explain(query, 3)
    share_of = dict(zip(predictor.mixer.layout.expert_names, shares, strict=True))
    assert best.word == "zorble"
    assert shares.sum() == pytest.approx(best.confidence, abs=1e-4)
    assert share_of["dynamic"] == share_of["project counts"] == 0  # there is no project
    assert share_of["file counts"] > max(share_of["structure"], share_of["resemblance"], 0.2)
    session = predictor.open()
    features = session.ranker.features(session.locate(query))
    parts = shapley_values(predictor.mixer, features)
    assert parts.sum(1) == pytest.approx(predictor.mixer.probabilities(features), abs=1e-5)
