from pathlib import Path

import pytest

from foretype_server.engine.settings import Settings


@pytest.mark.parametrize("options", [{"topK": 3}, {"foretype": {"topK": 3}, "java": {"home": "/jdk"}}])
def test_reads_flat_and_nested_settings(options):
    assert Settings().updated(options) == (Settings(top_k=3), [])


@pytest.mark.parametrize("options", [None, {}, [], {"foretype": None}, {"foretype": []}, {"java": {"a": 1}}])
def test_no_settings_change_nothing(options):
    assert Settings(top_k=3).updated(options) == (Settings(top_k=3), [])


@pytest.mark.parametrize(
    ("key", "value"),
    [
        *(("topK", value) for value in (0, 101, 2.5, True, "5", None, {}, float("nan"))),
        *(("ghostThreshold", value) for value in (-0.1, 70, True, float("nan"))),
        ("dynamicWeight", "half"),
        ("learn", "false"),
        ("checkpoint", 7),
    ],
)
def test_a_bad_value_is_named_and_the_others_apply(key, value):
    settings, [problem] = Settings().updated({key: value, "companion": True})
    assert settings == Settings(companion=True)
    assert f'"{key}" must be' in problem


def test_a_misspelt_key_gets_a_hint():
    assert Settings().updated({"topk": 3})[1] == ['There is no setting "topk". Did you mean "topK"?']


def test_settings_that_are_no_object_are_refused():
    assert Settings().updated("fast")[1] == ['The settings must be an object, not "fast". They are ignored.']


def test_null_and_an_empty_path_restore_the_defaults():
    own, _ = Settings().updated({"checkpoint": "~/own.safetensors", "dynamicWeight": 0})
    assert own == Settings(checkpoint=Path.home() / "own.safetensors", dynamic_weight=0)
    assert own.updated({"checkpoint": "", "dynamicWeight": None}) == (Settings(), [])
