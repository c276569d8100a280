"""The values that a search may give to the keys of a config."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from optuna.distributions import BaseDistribution, CategoricalDistribution, FloatDistribution, IntDistribution
from pydantic import BaseModel, ConfigDict, ValidationError

from foretype_models.errors import ForetypeError
from foretype_training.train.config import AttentiveFitConfig, FitConfig, Start, first_problem

_DEFAULT_SPACE = {
    "learning_rate": {"low": 0.0003, "high": 0.01, "log": True},
    "table_learning_rate": {"low": 0.001, "high": 0.03, "log": True},
    "weight_decay": {"low": 0.005, "high": 0.2, "log": True},
    "dropout": {"low": 0.0, "high": 0.3},
    "name_dropout": {"low": 0.0, "high": 0.4},
}
_TABLES = ("model", "emphasis")
_PART_OF_THE_MEASURE = ("model.names", "new_vocabulary", "validation_tokens")


class _Range(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)
    low: int | float
    high: int | float
    log: bool = False
    step: int | float | None = None


@dataclass(frozen=True)
class Space:
    """A base config, and the distribution of each key that varies."""

    base: FitConfig | AttentiveFitConfig
    distributions: dict[str, BaseDistribution]  # by key, such as `dropout` or `model.hidden`

    @staticmethod
    def parse(
        table: Mapping[str, Any], source: str, base: FitConfig | AttentiveFitConfig, start: Start
    ) -> "Space":
        """Reads a space from TOML. Raises unless `fit` accepts every choice and both ends of every range."""
        space, defaults = Space(base, {}), _flattened(base.model_dump())
        try:
            for key, entry in _flattened(table).items():
                if key in _PART_OF_THE_MEASURE or (key == "length" and isinstance(base, AttentiveFitConfig)):
                    raise ForetypeError(f"{key} changes what the held-out loss measures, so it cannot vary")
                space.distributions[key], extremes = _distribution(key, entry, type(defaults.get(key)) is int)
                for value in extremes:
                    space.config_with({key: value}).starting_from(start)
        except ValidationError as error:
            raise ForetypeError(f"{source}: {first_problem(error)}") from error
        except ForetypeError as error:
            raise ForetypeError(f"{source}: {error}") from error
        if not space.distributions:
            raise ForetypeError(f"{source} names no key to search")
        return space

    def config_with(self, values: Mapping[str, Any]) -> FitConfig | AttentiveFitConfig:
        config = self.base.model_dump(exclude_unset=True)
        for key, value in values.items():
            table, dot, inner = key.partition(".")
            if dot and table in _TABLES:
                config.setdefault(table, {})[inner] = value
            else:
                config[key] = value
        return self.base.model_validate(config)

    def base_values(self) -> dict[str, Any]:
        """Those of the base config's values that lie in the space."""
        values = _flattened(self.base.model_dump())
        return {
            key: values[key]
            for key, allowed in self.distributions.items()
            if key in values and _holds(allowed, values[key])
        }


def default_space(base: FitConfig | AttentiveFitConfig) -> dict[str, Any]:
    return {key: span for key, span in _DEFAULT_SPACE.items() if key in type(base).model_fields}


def _flattened(config: Mapping[str, Any]) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in config.items():
        if key in _TABLES and isinstance(value, dict):
            flat |= {f"{key}.{inner}": entry for inner, entry in value.items()}
        else:
            flat[key] = value
    return flat


def _distribution(key: str, entry: object, whole: bool) -> tuple[BaseDistribution, list[Any]]:
    if isinstance(entry, list) and entry and all(isinstance(choice, str | int | float) for choice in entry):
        return CategoricalDistribution(entry), entry
    if not isinstance(entry, dict):
        raise ForetypeError(f"{key} needs a list of choices, or a table with low and high")
    try:
        span = _Range.model_validate(entry)
        if not whole:
            return FloatDistribution(span.low, span.high, span.log, span.step), [span.low, span.high]
        if isinstance(span.step, float):
            raise ValueError("step must be a whole number")
        step = 1 if span.step is None else span.step
        return IntDistribution(int(span.low), int(span.high), span.log, step), [span.low, span.high]
    except ValidationError as error:
        raise ForetypeError(f"{key}.{first_problem(error)}") from error
    except ValueError as error:
        raise ForetypeError(f"{key}: {error}") from error


def _holds(allowed: BaseDistribution, value: Any) -> bool:
    if isinstance(allowed, CategoricalDistribution):
        return value in allowed.choices
    assert isinstance(allowed, IntDistribution | FloatDistribution)
    steps = (value - allowed.low) / allowed.step if allowed.step else 0
    return bool(allowed.low <= value <= allowed.high and abs(steps - round(steps)) < 1e-8)
