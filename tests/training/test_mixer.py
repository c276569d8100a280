import json

import numpy as np
import pytest

from foretype_models.languages.java.experts.registry import EXPERTS, LAYOUT
from foretype_models.ranking.mixer import Mixer
from foretype_models.text.tokens import NAME_CLASS
from foretype_training.data.versions import Versions, changes_between
from foretype_training.train.mixer.batches import batch_of
from foretype_training.train.mixer.fitting import TorchMixer
from foretype_training.train.mixer.holes import places_in, text_around
from foretype_training.train.mixer.run import MixerRun
from support.samples import java_class, random_attentive_checkpoint, write_project


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    path = tmp_path_factory.mktemp("mixer") / "network.safetensors"
    random_attentive_checkpoint().save(path)
    return path


@pytest.fixture(scope="module")
def examples(checkpoint):
    texts = {f"Depot{number}.java": java_class(f"Depot{number}", 2) for number in range(4)}
    run = MixerRun(checkpoint, [], checkpoint.parent, examples=0, passes=0, seed=0, jobs=1)
    return run.project_examples(texts, 250)[0]


@pytest.mark.parametrize(
    ("hole", "below"),
    [
        ("file", ""),
        ("method", "}\nint z; } }"),
        ("line", "\nif (d) { e(); } }\nint z; } }"),
        ("line with closers", "))\nif (d) { e(); } }\nint z; } }"),
        ("token", "));\nif (d) { e(); } }\nint z; } }"),
    ],
)
def test_what_is_left_below_each_hole(hole, below):
    above = "class A { class B { @Of(A.class) void f() {\na(b("
    text = above + "here));\nif (d) { e(); } }\nint z; } }"
    [place] = (it for it in places_in(text) if it.token == "here")
    assert text_around(text, place, hole) == (f"{above}  {below}", len(above) + 1)


@pytest.mark.parametrize("whole_lines", [False, True])
def test_the_changes_between_two_texts_lead_from_one_to_the_other(whole_lines):
    text, new = (
        "a();\nsend(cart, limit);\nb();\nc();\nd();\n",
        "x();\na();\nsend(cart, size());\nb();\nd();\n",
    )
    changes = list(changes_between(text, new, whole_lines))
    assert changes[1].new == ("send(cart, size());\n" if whole_lines else "size()")
    for start, old, wanted in changes:
        assert text[start : start + len(old)] == old
        text = text[:start] + wanted + text[start + len(old) :]
    assert text == new


def test_a_change_is_typed_with_what_it_deleted_in_view(checkpoint):
    old = {
        f"A{it}.java": f"class A{it} {{\n  void f(int limit) {{\n    send(limit);\n  }}\n}}\n"
        for it in range(12)
    }
    new = {key: text.replace("send(limit)", "send(round(limit, 1))") for key, text in old.items()}
    run = MixerRun(checkpoint, [], checkpoint.parent, examples=0, passes=0, seed=0, jobs=1)
    examples = run.project_examples(Versions(old, new), 100)[0]
    column = LAYOUT.names.index("recent edits/deleted and not typed again")
    marked = {it.token for it in examples if it.answer >= 0 and it.features.columns[it.answer, column]}
    assert {it.token for it in examples} >= {"round", "limit"} and marked == {"limit"}


def test_punctuation_that_touches_a_name_is_among_the_examples(examples):
    after_names = {example.token for example in examples if example.features.kinds_before[-1] == NAME_CLASS}
    assert after_names >= {"(", ")", ",", "."}


def test_serving_weighs_as_fitting_does(examples):
    fitted = TorchMixer()
    served = Mixer(fitted.weights(), np.zeros(0), LAYOUT)
    for example, expected in zip(examples, fitted(batch_of(examples)).softmax(1).detach(), strict=True):
        found = served.probabilities(example.features)
        assert found == pytest.approx(expected[: len(found)].numpy(), abs=1e-4)


def test_a_mixer_learns_to_rank_and_each_expert_can_be_left_out(checkpoint, tmp_path, train):
    fitted, checked = write_project(tmp_path / "alpha", 6), write_project(tmp_path / "beta", 6)
    options = ["--checkpoint", checkpoint, "--examples", "700", "--passes", "10", "--ablate"]
    result = train("mixer", fitted, "--check", checked, "--out", tmp_path / "mixer", *options)
    rows = {row["experts"]: row for row in map(json.loads, result.stdout.splitlines())}
    without = [f"no {expert}" for expert in LAYOUT.expert_names]
    assert list(rows) == ["saved", "saved, no retrieval", "everything", *without], result.stderr
    assert rows["saved"]["counted names"] > 0.6
    assert rows["everything"]["loss"] < rows["no project counts"]["loss"]
    assert Mixer.load(tmp_path / "mixer", experts=EXPERTS).usual_gaps.sum(-1) == pytest.approx(1, abs=1e-4)


def test_the_shipped_mixer_is_measured_without_each_expert(tmp_path, train):
    for project in ("alpha", "beta"):
        for side, methods in (("old", 1), ("new", 2)):
            (folder := tmp_path / project / side).mkdir(parents=True)
            for name in (f"{project.title()}{number}" for number in range(6)):
                (folder / f"{name}.java").write_text(java_class(name, methods))
    result = train("ablation", tmp_path / "alpha", tmp_path / "beta", "--examples", "200")
    rows = {row["experts"]: row for row in map(json.loads, result.stdout.splitlines())}
    assert list(rows) == ["everything", *(f"no {it}" for it in LAYOUT.expert_names)], result.stderr
    assert rows["everything"]["loss"] < rows["no attentive"]["loss"]
