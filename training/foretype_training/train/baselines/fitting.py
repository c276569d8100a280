"""Trains any of the papers' models on a corpus of lines."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from foretype_models.baselines.cache import Cached
from foretype_models.baselines.committee import Committee, CommitteeMember, likeliest_weights
from foretype_models.baselines.kneser_ney import KneserNey, estimate
from foretype_models.baselines.language_model import END_ID, ClosedVocabulary, LanguageModel, Preprocessing
from foretype_models.baselines.storage import (
    FORMAT,
    is_papers_model,
    load_language_model,
    save_language_model,
)
from foretype_models.errors import ForetypeError
from foretype_models.tensors.arrays import Floats
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_training.data.line_corpus import Files, LineCorpus
from foretype_training.train.baselines.config import CommitteeConfig, NgramConfig, PapersConfig, TrainedConfig
from foretype_training.train.baselines.epochs import untrained
from foretype_training.train.baselines.network_run import NetworkRun

MODEL, _RESUME, _CLAIM = "model.safetensors", "epoch.safetensors", "plan.safetensors"
_CLAIM_FORMAT = TensorFormat("plan", 1)
Log = Callable[[str], None]


def fit_papers_model(corpus: LineCorpus, config: PapersConfig, folder: Path, log: Log) -> Path:
    """Trains the model in `folder`, or resumes its training. Returns the model's file."""
    origin: dict[str, Any] = {"config": config.model_dump(), "corpus": corpus.digest}
    if isinstance(config, CommitteeConfig):
        paths = [Path(member) for member in config.members]
        origin["members"] = [FORMAT.read(path).digest for path in paths]
        model = _committee(corpus, config, [load_language_model(path) for path in paths])
    claim(folder, origin)
    if not is_papers_model(folder / MODEL):
        if not isinstance(config, CommitteeConfig):
            model = train(
                corpus, corpus.vocabulary(config.min_count, config.vocabulary), config, folder / _RESUME, log
            )
        figure, words = perplexity(token_probabilities(model, corpus, corpus.dev)), len(model.vocabulary)
        log(f"held-out perplexity {figure:.3f}, over {words:,} words with <unk> scored as a word")
        save_language_model(model, folder / MODEL, origin)
    (folder / _RESUME).unlink(missing_ok=True)
    return folder / MODEL


def claim(folder: Path, plan: dict[str, Any]) -> None:
    """Marks an empty folder as being for this plan, and refuses one that is for anything else."""
    if (folder / _CLAIM).exists():
        held = _CLAIM_FORMAT.read(folder / _CLAIM).header
        for part, value in json.loads(json.dumps(plan)).items():
            if held.get(part) != value:
                raise ForetypeError(f"{folder} holds a run with another {part}: choose a new folder")
        return
    folder.mkdir(parents=True, exist_ok=True)
    if any(path.suffix != ".draft" for path in folder.iterdir()):
        raise ForetypeError(f"{folder} holds other files: choose a new folder")
    _CLAIM_FORMAT.write(folder / _CLAIM, plan, {})


def train(
    corpus: LineCorpus, vocabulary: ClosedVocabulary, config: TrainedConfig, resume: Path | None, log: Log
) -> LanguageModel:
    preprocessing = Preprocessing(language=corpus.language)
    if config.sentence_length:
        preprocessing = Preprocessing("fixed", config.sentence_length, corpus.language)
    text = corpus.stream(corpus.train, vocabulary, preprocessing)
    if isinstance(config, NgramConfig):
        orders = estimate(text, len(vocabulary), config.order, config.smoothing == "interpolated")
        return _with_cache(KneserNey(vocabulary, preprocessing, orders), config)
    network = untrained(config, vocabulary, preprocessing, text)
    run = NetworkRun(network, config, text, corpus.stream(corpus.dev, vocabulary, preprocessing))
    return _with_cache(run.fit(resume, log), config)


def token_probabilities(model: LanguageModel, corpus: LineCorpus, files: Files) -> Floats:
    """The probability of each token that counts, with the files read as one text, as the papers do."""
    ids = corpus.stream(files, model.vocabulary, model.preprocessing)
    probabilities, _ = model.probabilities(
        model.start(), [model.vocabulary.words[word] for word in ids.tolist()]
    )
    return probabilities if model.preprocessing.predicts_ends else probabilities[ids != END_ID]


def perplexity(probabilities: Floats) -> float:
    return float(np.exp(-np.log(probabilities, dtype=np.float64).mean()))


def _committee(corpus: LineCorpus, config: CommitteeConfig, models: list[LanguageModel]) -> LanguageModel:
    def weighted(weights: list[float]) -> Committee:
        static = config.static or [False] * len(models)
        return Committee([CommitteeMember(*each) for each in zip(models, weights, static, strict=True)])

    committee = weighted(config.weights if isinstance(config.weights, list) else [1.0] * len(models))
    if committee.preprocessing.language != corpus.language:
        raise ForetypeError("the members and the corpus must both be of Java, or both of ready-made tokens")
    if config.weights == "fitted":
        committee = weighted(
            likeliest_weights(np.array([token_probabilities(m, corpus, corpus.dev) for m in models]))
        )
    return _with_cache(committee, config)


def _with_cache(model: LanguageModel, config: PapersConfig) -> LanguageModel:
    return Cached(model, config.cache, config.cache_weight) if config.cache else model
