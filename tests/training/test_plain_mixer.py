"""`foretype-train plain-mixer`, on a tiny project."""

import json
from random import Random

import pytest

from foretype_models.errors import ForetypeError
from foretype_models.experts.context import Query
from foretype_models.languages.plain.language import PlainExperts
from foretype_models.languages.registry import language_of
from foretype_models.predictor import Predictor
from foretype_models.ranking.mixer import Mixer
from foretype_training.cli import main
from foretype_training.data.plain_versions import read_plain_versions
from foretype_training.train.plain_mixer.examples import _typed_file

LINES = [f"shelf.{name}.limit={len(name)}\n" for name in ("maps", "novels", "plays", "comics", "atlases")]


def test_the_command_saves_a_mixer_of_the_plain_experts_and_scores_it(tmp_path, monkeypatch, capsys):
    for side, lines in (("old", LINES[:2]), ("new", LINES)):
        (tmp_path / side).mkdir()
        for name in "abcd":
            (tmp_path / side / f"{name}.properties").write_text("".join(lines))
    out = tmp_path / "mixer.safetensors"
    arguments = ["plain-mixer", tmp_path, "--check", tmp_path, "--out", out, "--examples", 60]
    monkeypatch.setattr("sys.argv", ["foretype-train", *map(str, arguments)])
    main()
    assert json.loads(capsys.readouterr().out)["language"] == "properties"
    assert tuple(Mixer.load(out, experts=PlainExperts.experts).layout.experts) == PlainExperts.experts


def test_a_change_is_typed_to_its_end_and_then_nothing_comes():
    language = language_of("a.properties")
    start = Query(LINES[0], 0, "a.properties", language=language)
    places = list(_typed_file(Predictor().open(language), start, "".join(LINES[:2]), [], Random(0)))
    assert [token for _, token in places] == [*language.lex(LINES[1]), ""]
    assert all(
        context.above == language.lex(LINES[0]) + language.lex(LINES[1])[:at]
        for at, (context, _) in enumerate(places)
    )


def test_versions_that_do_not_differ_are_refused(tmp_path):
    with pytest.raises(ForetypeError, match="no plain file differs"):
        read_plain_versions(tmp_path, Random(0))
