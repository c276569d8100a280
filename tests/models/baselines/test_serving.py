import subprocess
import sys

import pytest

from foretype_models.baselines.storage import save_language_model
from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.predictor import Predictor
from support.client import FORETYPE
from support.token_texts import java_file

ABOVE = java_file(999).removesuffix("}\n") + "  void run(int value0) {\n    "


def served(model, folder):
    save_language_model(model, folder / "model")
    return Predictor(folder / "model")


def at(snippet):
    text = ABOVE + snippet
    return Query(text.replace("¦", ""), text.index("¦"), language=JAVA)


@pytest.fixture(scope="module")
def ngram(models, tmp_path_factory):
    return served(models["interpolated"], tmp_path_factory.mktemp("served"))


def test_every_model_completes_a_word(model, tmp_path):
    predictor, query = served(model, tmp_path), at("System.out.pr¦")
    completion = predictor.complete(predictor.open(), query, 5)
    assert completion.suggestions[0].word == "println"
    assert query.text[completion.start : completion.end] == "pr"


def test_lists_only_words_and_nothing_in_a_comment(ngram):
    listed = ngram.complete(ngram.open(), at("¦"), 100).suggestions
    assert listed[0].word == "System"
    assert all(each.word.isidentifier() for each in listed)
    assert [each.kind for each in listed if each.word == "if"] == ["keyword"]
    assert ngram.complete(ngram.open(), at("// Sy¦"), 5).suggestions == []


def test_earlier_requests_change_no_answer(models, tmp_path):
    predictor = served(models["committee"], tmp_path)
    context = predictor.open()
    fresh = predictor.complete(context, at("int ¦"), 5)
    for other in (
        at("close();\n" * 30 + "¦"),
        Query(java_file(5), 700, language=JAVA),
        Query("", 0, language=JAVA),
    ):
        predictor.complete(context, other, 5)
        assert predictor.complete(context, at("int ¦"), 5) == fresh


def test_ghost_text(ngram):
    def ghost(snippet, **options):
        found = ngram.inline_completion(ngram.open(), at(snippet), GhostRequest(**options))
        return found and found.edits[0].text

    assert ghost("Sys¦") == "System.out.println("
    assert ghost("¦", selected="System") == "System.out.println("
    assert ghost("¦", selected="try") is None  # Tab would save no key on ` {`
    assert ghost("Sys¦ + more") == "System.out.println"
    assert ghost("Sys¦", threshold=1.0) is None


def test_telling_a_file_and_serving_it_need_no_torch():
    check = "import sys, foretype_models.baselines.serving; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_the_server_and_the_command_take_a_model_as_their_checkpoint(
    models, start_server, tmp_path, state_folder
):
    save_language_model(models["interpolated"], tmp_path / "model")
    (tmp_path / "A.java").write_text(ABOVE)
    alone = Predictor(tmp_path / "model")
    expected = [it.word for it in alone.complete(alone.open(), at("¦"), 10).suggestions]

    client = start_server([tmp_path], options={"checkpoint": str(tmp_path / "model")})
    assert client.complete(f"{ABOVE}¦", (tmp_path / "A.java").as_uri()) == expected
    client.wait_until_idle()
    assert client.messages() == [] and not any(state_folder.iterdir())

    place = f"{len(ABOVE.splitlines())}:5"
    command = [*FORETYPE, "complete", tmp_path / "A.java", "--at", place, "--checkpoint", tmp_path / "model"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert [line.split()[0] for line in printed.splitlines()] == expected
