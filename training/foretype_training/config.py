"""The TOML config of a training run."""

import tomllib
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated, Literal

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

from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import Shape

SEEDS = 1 << 32
Width = Annotated[int, Field(ge=1, le=8192)]
Share = Annotated[float, Field(ge=0, lt=1)]


class _Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class ModelConfig(_Table):
    names: PositiveInt = 6144
    pieces: NonNegativeInt = 5120
    embedding: Width = Shape.embedding
    hidden: Width = Shape.hidden
    summary: Width = Shape.summary
    key: Width = Shape.key
    window: Annotated[int, Field(ge=0, le=8192)] = Shape.window

    def shape(self) -> Shape:
        return Shape(self.embedding, self.hidden, self.summary, self.key, self.window)


class FitConfig(_Table):
    seed: Annotated[int, Field(ge=0, lt=SEEDS)] = 0
    steps: PositiveInt = 5000
    lanes: Width = 48
    length: Width = 64
    optimizer: Literal["adam", "muon"] = "muon"
    learning_rate: PositiveFloat = 0.003
    table_learning_rate: PositiveFloat = 0.01
    weight_decay: NonNegativeFloat = 0.05
    clip: PositiveFloat = 1.0
    dropout: Share = 0.05
    name_dropout: Share = 0.15
    validate_every: PositiveInt = 500
    validation_tokens: PositiveInt = 100_000
    patience: PositiveInt = 5
    save_every: PositiveInt = 100
    new_vocabulary: bool = False
    model: ModelConfig = ModelConfig()
    emphasis: dict[str, NonNegativeFloat] = {}

    def emphasis_of(self, project: str, path: str) -> float:
        """How often a file is read, relative to others. The first matching pattern decides."""
        matching = (n for glob, n in self.emphasis.items() if fnmatchcase(f"{project}/{path}", glob))
        return next(matching, 1.0)

    @staticmethod
    def load(path: Path) -> "FitConfig":
        try:
            return FitConfig.model_validate(tomllib.loads(path.read_text("utf-8-sig")))
        except ValidationError as error:
            first = error.errors()[0]
            problem = "unknown key" if first["type"] == "extra_forbidden" else first["msg"]
            raise ForetypeError(f"{path}: {'.'.join(map(str, first['loc']))}: {problem}") from error
        except ValueError as error:
            raise ForetypeError(f"{path} is not TOML: {error}") from error
