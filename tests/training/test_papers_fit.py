from pathlib import Path

import numpy as np
import pytest

from foretype_models.baselines.storage import load_language_model
from foretype_models.errors import ForetypeError
from foretype_training.data.line_corpus import LineCorpus, build_line_corpus
from foretype_training.train.baselines.config import DamConfig, ElmanConfig, NgramConfig, load_papers_config
from foretype_training.train.baselines.epochs import mean_loss
from foretype_training.train.baselines.fitting import fit_papers_model, perplexity, token_probabilities
from support.token_texts import java_projects, token_lines

EXAMPLES = Path(__file__).parents[2] / "training" / "configs" / "papers"
ELMAN = ElmanConfig(hidden=8, classes=6, lanes=8, epochs=3, direct=5000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory, train):
    root = tmp_path_factory.mktemp("tokens")
    (root / "a.txt").write_bytes(token_lines(1, 400).replace("\n", "\r\n").encode("utf-8-sig"))
    (root / "b.txt").write_text(token_lines(2, 100))
    assert (
        train("corpus", root / "a.txt", root / "b.txt", "--tokens", "--out", root / "corpus").returncode == 0
    )
    return root / "corpus"


@pytest.fixture(scope="module")
def corpus(folder):
    return LineCorpus.open(folder)


def test_ready_made_tokens_keep_their_lines(corpus):
    text = " ".join(corpus.words[word] for word in corpus.train[0])
    assert text == token_lines(1, 400).replace("\n", " </s> ").strip()


def test_a_fitted_committee_beats_its_members(train, folder, corpus, tmp_path):
    configs = {"elman": ELMAN, "short": NgramConfig(order=3, cache=50), "long": NgramConfig(order=5)}
    paths = [fit_papers_model(corpus, config, tmp_path / name, print) for name, config in configs.items()]
    config = tmp_path / "committee.toml"
    config.write_text(f'kind = "committee"\nweights = "fitted"\nmembers = {[p.as_posix() for p in paths]}')
    done = train("fit", folder, "--config", config, "--out", tmp_path / "run")
    assert "<unk> scored as a word" in done.stdout, done.stderr
    *members, committee = (
        perplexity(token_probabilities(load_language_model(path), corpus, corpus.dev))
        for path in (*paths, tmp_path / "run" / "model.safetensors")
    )
    assert committee < min(members)


@pytest.mark.parametrize("config", [ELMAN, DamConfig(kind="lstm", hidden=8, sentence_length=10, epochs=3)])
def test_an_interrupted_run_ends_with_the_same_weights(corpus, config, tmp_path):
    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fit_papers_model(corpus, config, tmp_path / "broken", interrupt)
    lines = []
    resumed = load_language_model(fit_papers_model(corpus, config, tmp_path / "broken", lines.append))
    whole = load_language_model(fit_papers_model(corpus, config, tmp_path / "whole", print))
    assert [line.partition(":")[0] for line in lines[:-1]] == ["epoch 2", "epoch 3"]
    for name, array in whole.weights.items():
        np.testing.assert_array_equal(resumed.weights[name], array)


@pytest.mark.parametrize(
    "config",
    [
        ELMAN.model_copy(update={"epochs": 50, "min_gain": 0.02}),
        DamConfig(kind="rnn", hidden=16, sentence_length=10, epochs=50, dropout=0.0, learning_rate=0.05),
    ],
)
def test_training_stops_early_and_keeps_its_best_epoch(corpus, config, tmp_path):
    lines = []
    model = load_language_model(fit_papers_model(corpus, config, tmp_path, lines.append))
    rates, figures = zip(*((line.split()[3], float(line.split()[-1])) for line in lines[:-1]), strict=True)
    assert len(figures) < 50
    assert (rates[-1] != rates[0]) == (config.kind == "elman")
    dev = corpus.stream(corpus.dev, model.vocabulary, model.preprocessing)
    assert np.exp(mean_loss(model, dev)) == pytest.approx(min(figures), abs=1e-3)


def test_a_folder_of_something_else_is_refused(corpus, tmp_path):
    fit_papers_model(corpus, NgramConfig(), tmp_path / "run", print)
    with pytest.raises(ForetypeError, match="another config"):
        fit_papers_model(corpus, NgramConfig(order=3), tmp_path / "run", print)
    with pytest.raises(ForetypeError, match="other files"):
        fit_papers_model(corpus, NgramConfig(), tmp_path, print)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('kind = "gru"', "must be one of"),
        ('kind = "ngram"\nhidden = 3', "hidden: unknown key"),
        ('kind = "ngram"\norder = 10', "order"),
        ('kind = "committee"\nmembers = ["a"]\nweights = [1.0, 2.0]', "one value for each member"),
    ],
)
def test_a_bad_config_is_explained(text, complaint, tmp_path):
    (tmp_path / "config.toml").write_text(text)
    with pytest.raises(ForetypeError, match=complaint):
        load_papers_config(tmp_path / "config.toml")


def test_there_is_an_example_of_each_kind():
    kinds = {load_papers_config(path).kind for path in EXAMPLES.glob("*.toml")}
    assert kinds == {"ngram", "elman", "lstm", "rnn", "committee"}


def test_a_corpus_of_lines_needs_a_project_to_hold_out(tmp_path):
    with pytest.raises(ForetypeError, match="hold out"):
        build_line_corpus(java_projects(tmp_path, projects=1), "java", [])
