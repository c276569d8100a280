"""The TOML config of a training run."""

import json
import tomllib
from collections.abc import Mapping
from dataclasses import asdict
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint, PointerConfig
from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import MOST_LAYERS, AttentiveCheckpoint, AttentiveConfig

SEEDS = 1 << 32
Start = AttentiveCheckpoint | PointerCheckpoint | None  # the weights that a run begins with
Width = Annotated[int, Field(ge=1, le=8192)]
Share = Annotated[float, Field(ge=0, lt=1)]
_FINE_TUNING = {  # defaults that keep what the starting weights know
    "steps": 400,
    "lanes": 16,
    "learning_rate": 0.001,
    "table_learning_rate": 0.005,
    "validate_every": 50,
    "validation_tokens": 30_000,
}

_ATTENTIVE_FINE_TUNING = _FINE_TUNING | {"steps": 60, "lanes": 1, "validate_every": 20}


class StrictTable(BaseModel):
    """A TOML table that refuses unknown keys and values of another type."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class ModelConfig(StrictTable):
    names: PositiveInt = 6144
    pieces: NonNegativeInt = 5120
    embedding: Width = PointerConfig.embedding
    hidden: Width = PointerConfig.hidden
    summary: Width = PointerConfig.summary
    key: Width = PointerConfig.key
    window: Annotated[int, Field(ge=0, le=8192)] = PointerConfig.window

    def shape(self) -> PointerConfig:
        return PointerConfig(self.embedding, self.hidden, self.summary, self.key, self.window)


class AttentiveModelConfig(StrictTable):
    names: PositiveInt = 4096
    pieces: NonNegativeInt = 5120
    embedding: Width = AttentiveConfig.embedding
    hidden: Width = AttentiveConfig.hidden
    backward: Width = AttentiveConfig.backward
    width: Width = AttentiveConfig.width
    inner: Width = AttentiveConfig.inner
    layers: Annotated[int, Field(ge=1, le=MOST_LAYERS)] = AttentiveConfig.layers
    heads: Width = AttentiveConfig.heads
    key: Width = AttentiveConfig.key
    value: Width = AttentiveConfig.value
    pointer: Width = AttentiveConfig.pointer

    def shape(self) -> AttentiveConfig:
        return AttentiveConfig(**self.model_dump(exclude={"names", "pieces"}))


class RunConfig(StrictTable):
    """The keys that both networks have."""

    seed: Annotated[int, Field(ge=0, lt=SEEDS)] = 0
    steps: PositiveInt = 5000
    lanes: Width = 48
    length: Width = 64
    optimizer: Literal["adam", "muon"] = "muon"
    learning_rate: PositiveFloat = 0.003
    table_learning_rate: PositiveFloat = 0.01
    weight_decay: NonNegativeFloat = 0.05
    clip: PositiveFloat = 1.0
    name_dropout: Share = 0.15
    validate_every: PositiveInt = 500
    validation_tokens: PositiveInt = 100_000
    patience: PositiveInt = 5
    save_every: PositiveInt = 100
    new_vocabulary: bool = False
    emphasis: dict[str, NonNegativeFloat] = {}

    def emphasis_of(self, project: str, path: str) -> float:
        """How often a file is read, relative to others. The first matching pattern decides."""
        matching = (n for glob, n in self.emphasis.items() if fnmatchcase(f"{project}/{path}", glob))
        return next(matching, 1.0)

    def as_toml(self) -> str:
        """The keys that were stated, as TOML. JSON writes numbers, booleans and strings as TOML does."""
        stated = self.model_dump(exclude_unset=True)
        tables = {name: stated.pop(name) for name in ("model", "emphasis") if name in stated}
        lines = [f"{key} = {json.dumps(value)}" for key, value in stated.items()]
        for name, table in tables.items():
            lines += ["", f"[{name}]"]
            for key, value in table.items():
                lines.append(f"{key if name == 'model' else json.dumps(key, ensure_ascii=False)} = {value}")
        return "\n".join([*lines, ""])

    @classmethod
    def load(cls, path: Path) -> Self:
        return cls.parse(read_toml(path), str(path))

    @classmethod
    def parse(cls, table: Mapping[str, Any], source: str) -> Self:
        try:
            return cls.model_validate(table)
        except ValidationError as error:
            raise ForetypeError(f"{source}: {first_problem(error)}") from error


class AttentiveFitConfig(RunConfig):
    """For the attentive network. Each of `lanes` is a group of related files, of about `length` tokens."""

    kind: Literal["attentive"] = "attentive"
    lanes: Width = 1
    length: Annotated[int, Field(ge=64, le=32768)] = 7000
    learning_rate: PositiveFloat = 0.004
    table_learning_rate: PositiveFloat = 0.015
    model: AttentiveModelConfig = AttentiveModelConfig()

    def starting_from(self, start: Start) -> "AttentiveFitConfig":
        """This config with the shape of `start` and the defaults for fine-tuning."""
        if start is None:
            return self
        names = {"names": self.model.names} if self.new_vocabulary else {}
        stated = self.model.model_dump(exclude_unset=True)
        if not stated.items() <= (asdict(start.shape) | names).items():
            raise ForetypeError("the checkpoint sets the shape and the vocabulary: leave [model] out")
        defaults = {} if self.new_vocabulary else _ATTENTIVE_FINE_TUNING
        table = {**defaults, **self.model_dump(exclude_unset=True), "model": asdict(start.shape) | names}
        return AttentiveFitConfig.parse(table, "the checkpoint")


class FitConfig(RunConfig):
    """For the pointer network."""

    dropout: Share = 0.05
    model: ModelConfig = ModelConfig()

    def starting_from(self, start: Start) -> "FitConfig":
        """This config with the shape of `start` and the defaults for fine-tuning. Raises on a mismatch."""
        if start is None:
            return self
        shape, stated = asdict(start.shape), self.model.model_dump(exclude_unset=True)
        agreeing = {key: [value] for key, value in shape.items()}
        # A small corpus gives fewer names than the checkpoint's config allowed. That config still agrees.
        limits = start.origin.get("config", {}).get("model", {})
        for key, rows in (("names", start.vocabulary.names), ("pieces", start.vocabulary.pieces)):
            if key == "pieces" or not self.new_vocabulary:
                agreeing[key] = [len(rows), limits.get(key)]
        for key, value in stated.items():
            if key in agreeing and value not in agreeing[key]:
                raise ForetypeError(
                    f"model.{key} is {value} in the config but {agreeing[key][0]} in the checkpoint: "
                    "leave the key out"
                )
        defaults = {} if self.new_vocabulary else _FINE_TUNING
        table = {**defaults, **self.model_dump(exclude_unset=True), "model": stated | shape}
        return FitConfig.parse(table, "the checkpoint")


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise ForetypeError(f"{path} is not TOML: {error}") from error


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    problem = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
    return f"{'.'.join(map(str, first['loc']))}: {problem}"
