"""What the pretrained model is doing, as the editor's status bar shows it."""

from dataclasses import dataclass
from enum import StrEnum


class ModelState(StrEnum):
    OFF = "off"
    ABSENT = "absent"  # not on the disk, and it may not be fetched
    FETCHING = "fetching"
    CONVERTING = "converting"
    LOADING = "loading"
    READY = "ready"
    UNLOADED = "unloaded"  # until it is next needed
    FAILED = "failed"


LEAVES_MACHINE = "Code leaves this machine for that address."
_IN_WORDS = {
    ModelState.ABSENT: "not on this machine, and not fetched while learning is off",
    ModelState.UNLOADED: "unloaded until it is needed",
}


@dataclass(frozen=True)
class ModelStatus:
    state: ModelState = ModelState.OFF
    name: str | None = None
    progress: float | None = None  # of fetching, from 0 to 1
    error: str | None = None
    leaves_machine: bool = False

    @property
    def is_loading(self) -> bool:
        return self.state in (ModelState.FETCHING, ModelState.CONVERTING, ModelState.LOADING)

    def line(self) -> str:
        doing = _IN_WORDS.get(self.state, self.state) + (f" ({self.progress:.0%})" if self.progress else "")
        summary = f"Pretrained model: {', '.join(filter(None, [self.name, doing]))}."
        warning = LEAVES_MACHINE if self.leaves_machine else None
        return " ".join(filter(None, [summary, self.error, warning]))

    def to_json(self) -> dict[str, object]:
        return {
            "name": self.name,
            "state": self.state.value,
            "progress": self.progress,
            "error": self.error,
            "leavesMachine": self.leaves_machine,
        }
