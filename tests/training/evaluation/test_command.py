import json
import subprocess
import sys

import pytest

from foretype_models.baselines.storage import save_language_model
from support.samples import java_class, write_project


@pytest.fixture(scope="module")
def depot(tmp_path_factory):
    """Depot1 and Depot8 are held out in maintenance."""
    return write_project(tmp_path_factory.mktemp("projects") / "depot", 9)


@pytest.fixture(scope="module")
def evaluate(train):
    def run(*arguments):
        result = train("eval", *arguments, "--json", "--library")
        assert result.returncode == 0, result.stderr
        return json.loads(result.stdout)

    return run


def test_knowing_the_project_helps_and_what_was_learned_is_kept(depot, evaluate, tmp_path):
    static = evaluate(depot, "--sample", 150)
    options = ["--scenario", "maintenance", "--sample", 150, "--cache", tmp_path]
    learned = evaluate(depot, *options)
    assert learned["names"]["mrr"] > static["names"]["mrr"] > 0.3
    assert learned["all"]["perplexity"] == pytest.approx(2 ** learned["all"]["bits_per_token"])
    low, high = static["all"]["intervals"]["top1"]
    assert low < static["all"]["top1"] < high < 1
    assert (learned["samples"]["depot"]["files"], learned["samples"]["depot"]["known_files"]) == (2, 7)

    [stored] = tmp_path.iterdir()
    written = stored.stat().st_mtime_ns
    assert evaluate(depot, *options) == learned
    assert stored.stat().st_mtime_ns == written


def test_plain_evaluation_needs_no_scipy_and_a_comparison_says_so_at_once(depot):
    program = "import sys; sys.modules['scipy'] = None; from foretype_training.cli import main; main()"
    command = [sys.executable, "-c", program, "eval", depot, "--model", "counts", "--sample", "50"]
    assert "Top-10" in subprocess.run(command, capture_output=True, text=True, check=True).stdout
    refused = subprocess.run([*command, "--against", "shipped"], capture_output=True, text=True)
    assert refused.stderr.startswith("foretype-train: this needs scipy")


def test_different_vocabularies_are_compared_by_rank_only(depot, evaluate, train, ngram, tmp_path):
    save_language_model(ngram([java_class("Old", 1)]), tmp_path / "ngram")
    other = write_project(tmp_path / "other", 3)
    options = [depot, other, "--model", "counts", "--against", tmp_path / "ngram", "--scenario", "dynamic"]
    report = evaluate(*options, "--sample", 300)
    ours, theirs, comparison = report["all"], report["against"]["all"], report["comparison"]
    assert ours["outside_vocabulary"] == 0 < theirs["outside_vocabulary"]
    assert theirs["top10"] <= 1 - theirs["outside_vocabulary"] / theirs["tokens"]
    assert ours["tokens"] == sum(project["all"]["tokens"] for project in report["projects"].values())
    assert not comparison["same_vocabulary"] and "bits_per_token" not in comparison["all"]
    assert comparison["all"]["fewer_top1_misses"] == pytest.approx(
        1 - (1 - ours["top1"]) / (1 - theirs["top1"])
    )
    assert comparison["sentences"]["top10"]["p"] < 0.05 and comparison["sentences"]["top10"]["delta"] > 0

    text = train("eval", *options, "--sample", 50, "--unk-as-word").stdout
    assert "perplexities cannot be compared" in text
    assert text.count("<unk> and placeholders scored as words") == 4


def test_ready_made_tokens_and_their_duplicates(train, ngram, tmp_path):
    texts = {"train": "let x := y\n" * 9, "test/copy": "let x := y\n" * 9, "test/new": "let x := z\n"}
    (tmp_path / "test").mkdir()
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    save_language_model(ngram([texts["train"]], language="tokens"), tmp_path / "ngram")
    options = ["eval", tmp_path / "test", "--model", tmp_path / "ngram", "--trained-on", tmp_path / "train"]
    assert "add --ready-tokens" in train(*options).stderr
    result = train(*options, "--ready-tokens", "--json")
    assert "left out copy: it duplicates" in result.stderr
    figures = json.loads(result.stdout)
    assert (figures["all"]["top1"], figures["all"]["outside_vocabulary"]) == (0.75, 1)
    assert (figures["names"]["tokens"], figures["all"]["intervals"]["top1"]) == (3, None)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--model", "nothing"], "no such checkpoint"),
        (["--library", "nothing.jar"], "no such file"),
        (["--model", "counts", "--scenario", "maintenance"], "nothing to test on"),
    ],
)
def test_bad_input_gets_one_line(arguments, message, train, tmp_path):
    result = train("eval", write_project(tmp_path / "depot", 1), *arguments)
    assert result.returncode == 1 and message in result.stderr and result.stderr.count("\n") == 1
