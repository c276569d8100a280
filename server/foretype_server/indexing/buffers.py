"""Decides how long an edited text must stay unchanged before it is counted, and before it is learned."""

from dataclasses import dataclass

SETTLE_SECONDS = 1.5
SAVED_STABLE_SECONDS = 20.0
UNSAVED_STABLE_SECONDS = 60.0


@dataclass(frozen=True, eq=False)
class Buffer:
    """An edited file, and the moments at which its text is counted, learned and taken as stable."""

    unsaved_text: str | None  # None once it is saved
    counted_at: float
    learned_at: float
    stable_at: float  # an edit before this takes back whatever the learner has not reached yet


class Buffers:
    """The edited files of a project. A saved text is learned soon, unless the editor saves by itself.

    Editors do not say so, but auto-save shows within seconds: a file is edited again just after it was saved.
    From then on, saved text too must become stable before it is learned.
    """

    def __init__(self) -> None:
        self.by_key: dict[str, Buffer] = {}
        self._saves_while_typing = False

    def edited(self, key: str, text: str, now: float) -> bool:
        """Notes an edit, and says whether it is the first after a pause."""
        earlier = self.by_key.get(key)
        stable_at = now + UNSAVED_STABLE_SECONDS
        self.by_key[key] = Buffer(text, now + SETTLE_SECONDS, stable_at, stable_at)
        if earlier and earlier.unsaved_text is None and now < earlier.stable_at:
            self._saves_while_typing = True
        return earlier is None or earlier.counted_at <= now

    def saved(self, key: str, now: float) -> None:
        earlier = self.by_key.get(key)
        if earlier and earlier.unsaved_text is not None:
            stable_at = min(earlier.stable_at, now + SAVED_STABLE_SECONDS)
            learned_at = stable_at if self._saves_while_typing else min(stable_at, now + SETTLE_SECONDS)
            self.by_key[key] = Buffer(None, now, learned_at, stable_at)

    def closed(self, key: str) -> None:
        self.by_key.pop(key, None)

    def has_save_waiting(self, now: float) -> bool:
        return any(it.unsaved_text is None and now < it.learned_at for it in self.by_key.values())

    def deadlines_after(self, moment: float) -> list[float]:
        times = (at for it in self.by_key.values() for at in (it.counted_at, it.learned_at, it.stable_at))
        return [at for at in times if at > moment]
