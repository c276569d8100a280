"""The weights that a run starts from, and which network its config is then for."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.errors import ForetypeError
from foretype_models.network.checkpoint import AttentiveCheckpoint
from foretype_training.train.config import AttentiveFitConfig, FitConfig, Start

_POINTER_KEYS = (
    "lanes",
    "length",
    "dropout",
    "model",
)  # the attentive network lacks them, or counts otherwise


def load_start(path: Path | None) -> Start:
    if path is None:
        return None
    return (
        AttentiveCheckpoint.load(path)
        if AttentiveCheckpoint.format.holds(path)
        else PointerCheckpoint.load(path)
    )


def config_for(start: Start, table: Mapping[str, Any], source: str) -> AttentiveFitConfig | FitConfig:
    """A config without a `kind` is for the network that it starts from, or else for the pointer network."""
    if table.get("kind") == "attentive":
        if isinstance(start, PointerCheckpoint):
            raise ForetypeError(f"{source} is for the attentive network, but --start holds a pointer network")
        return AttentiveFitConfig.parse(table, source)
    if not isinstance(start, AttentiveCheckpoint):
        return FitConfig.parse(table, source)
    if ignored := [key for key in _POINTER_KEYS if key in table]:
        reason = 'without `kind = "attentive"` these keys are for a pointer network'
        print(f"{source}: ignoring {', '.join(ignored)}: {reason}", file=sys.stderr)
    shared = {key: value for key, value in table.items() if key not in ignored}
    return AttentiveFitConfig.parse({"kind": "attentive", **shared}, source)
