"""Loads the models that a user names, for evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from foretype_models.baselines.storage import is_papers_model, load_language_model
from foretype_models.errors import ForetypeError
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE, AttentiveCheckpoint
from foretype_models.predictor import Predictor
from foretype_models.ranking.mixer import SHIPPED_MIXER
from foretype_training.evaluation.closed_model import ClosedModel
from foretype_training.evaluation.interface import EvaluatedModel
from foretype_training.evaluation.nested_counts import NestedCounts
from foretype_training.evaluation.project_learner import ProjectLearner
from foretype_training.evaluation.served_model import ServedModel
from foretype_training.evaluation.spelling import SpellingModel


@dataclass
class ModelSet:
    """The models to evaluate, and what they share: libraries, a spelling model and learned projects."""

    libraries: Sequence[Path]
    cache: Path
    ready_tokens: bool = False
    unk_as_word: bool = False
    models: list[EvaluatedModel] = field(default_factory=list)
    _learners: dict[str, ProjectLearner] = field(default_factory=dict)  # by the checkpoint's digest

    @property
    def libraries_used(self) -> Sequence[Path]:
        return self.libraries if self._learners else ()

    def add(self, name: str, mixer: Path | None = None) -> None:
        is_baseline = name == "counts" or (name != "shipped" and is_papers_model(Path(name)))
        if is_baseline and mixer:
            raise ForetypeError(f"{name} takes no mixer: only `shipped` and its like do")
        if not is_baseline:
            self.models.append(self._served(name, mixer))
        elif name == "counts":
            self.models.append(NestedCounts(self._spelling, self.unk_as_word))
        else:
            model = load_language_model(Path(name))
            self._check_language(name, model.preprocessing.language == "tokens")
            self.models.append(ClosedModel(name, model, self.unk_as_word))

    def _served(self, name: str, mixer: Path | None) -> ServedModel:
        predictor = Predictor(SHIPPED_ATTENTIVE if name == "shipped" else Path(name), mixer or SHIPPED_MIXER)
        self._check_language(name, ready_tokens=False)
        if predictor.digest not in self._learners:
            self._learners[predictor.digest] = ProjectLearner(predictor.weights, self._library, self.cache)
        label = f"{name} with {mixer}" if mixer else name
        return ServedModel(label, predictor, self._learners[predictor.digest], self._spelling)

    def _check_language(self, name: str, ready_tokens: bool) -> None:
        if ready_tokens and not self.ready_tokens:
            raise ForetypeError(f"{name} was trained on ready-made tokens: add --ready-tokens")
        if self.ready_tokens and not ready_tokens:
            raise ForetypeError(f"{name} reads Java source, not ready-made tokens")

    @cached_property
    def _library(self) -> ArchiveLibrary:
        return ArchiveLibrary(self.libraries)

    @cached_property
    def _spelling(self) -> SpellingModel:
        """One spelling model serves every model, so that none wins by it."""
        return SpellingModel(AttentiveCheckpoint.load().vocabulary.names)
