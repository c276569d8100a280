"""The TOML configs of the papers' models. A top-level `kind` chooses the model."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)

from foretype_models.errors import ForetypeError
from foretype_training.train.config import SEEDS, Share, StrictTable, Width, read_toml


class _Model(StrictTable):
    seed: Annotated[int, Field(ge=0, lt=SEEDS)] = 0
    cache: NonNegativeInt = 0
    cache_weight: Share = 0.05


class _Trained(_Model):
    min_count: PositiveInt = 2
    vocabulary: PositiveInt | None = None
    sentence_length: Width | None = None  # without one, a sentence is a line


class NgramConfig(_Trained):
    kind: Literal["ngram"] = "ngram"
    order: Annotated[int, Field(ge=2, le=9)] = 5
    smoothing: Literal["interpolated", "backoff"] = "interpolated"


class _Network(_Trained):
    layers: Annotated[int, Field(ge=1, le=16)] = 1
    lanes: Width = 32
    epochs: PositiveInt = 20


class ElmanConfig(_Network):
    kind: Literal["elman"] = "elman"
    sentence_length: None = None
    hidden: Width = 300
    bptt: Width = 10
    classes: PositiveInt = 268
    direct: Annotated[int, Field(ge=0, le=1 << 31)] = 1 << 24
    direct_order: Annotated[int, Field(ge=2, le=9)] = 3
    optimizer: Literal["adagrad", "sgd"] = "adagrad"
    learning_rate: PositiveFloat = 0.1
    l2: NonNegativeFloat = 1e-6
    min_gain: Share = 0.003
    dynamic_rate: PositiveFloat = 0.05


class DamConfig(_Network):
    kind: Literal["lstm", "rnn"]
    vocabulary: PositiveInt | None = 1000
    sentence_length: Width = 100
    hidden: Width = 50
    noise: NonNegativeInt = 100
    dropout: Share = 0.5
    learning_rate: PositiveFloat
    rho: Share
    epsilon: PositiveFloat
    patience: PositiveInt = 2
    dynamic_rate: PositiveFloat = 0.005

    @model_validator(mode="before")
    @classmethod
    def _as_tuned_in_the_paper(cls, given: dict[str, Any]) -> dict[str, Any]:
        tuned = (0.02, 0.99, 1e-7) if given.get("kind") == "lstm" else (0.01, 0.9, 1e-8)
        return dict(zip(("learning_rate", "rho", "epsilon"), tuned, strict=True)) | given


class CommitteeConfig(_Model):
    kind: Literal["committee"] = "committee"
    members: Annotated[list[str], Field(min_length=1)]
    weights: Literal["uniform", "fitted"] | list[PositiveFloat] = "uniform"
    static: list[bool] | None = None

    @model_validator(mode="after")
    def _one_for_each_member(self) -> Self:
        for name, values in (("weights", self.weights), ("static", self.static)):
            if isinstance(values, list) and len(values) != len(self.members):
                raise ValueError(f"{name} needs one value for each member")
        return self


RecurrentConfig = ElmanConfig | DamConfig
TrainedConfig = NgramConfig | RecurrentConfig
PapersConfig = TrainedConfig | CommitteeConfig
_KINDS: dict[str, type[PapersConfig]] = {
    "ngram": NgramConfig,
    "elman": ElmanConfig,
    "lstm": DamConfig,
    "rnn": DamConfig,
    "committee": CommitteeConfig,
}


def load_papers_config(path: Path) -> PapersConfig | None:
    """Reads the config of one of the papers' models. Returns None if it has no `kind`."""
    table = read_toml(path)
    if "kind" not in table:
        return None
    if str(table["kind"]) not in _KINDS:
        raise ForetypeError(f"{path}: kind: must be one of attentive, {', '.join(_KINDS)}")
    try:
        return _KINDS[table["kind"]].model_validate(table)
    except ValidationError as error:
        first = error.errors()[0]
        problem = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
        raise ForetypeError(": ".join(map(str, [path, *first["loc"][:1], problem]))) from error
