"""What one run is asked to do."""

from dataclasses import dataclass
from pathlib import Path

PARTS = ("typing", "file", "workspace", "whole", "service", "commands", "saves")
BURST_KEYS = 35
WORKSPACE_FACTOR = 10


@dataclass(frozen=True)
class Plan:
    """The fields are the command's options. Times are in seconds."""

    project: Path
    jdtls: Path | None
    large_workspace: list[Path]
    parts: list[str]
    seed: int
    keys: int
    busy_keys: int
    pause: float
    gap: float
    rest: float
    wait: float
    lines: int
    clients: int
    saves: int
    save_gap: float
