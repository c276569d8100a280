"""How long the text of an edited file must stay unchanged before it is counted, and before it is learned."""

from dataclasses import dataclass

SETTLE_SECONDS = 1.5
SAVED_STANDS_SECONDS = 20.0
UNSAVED_STANDS_SECONDS = 60.0


@dataclass(frozen=True, eq=False)
class Buffer:
    unsaved_text: str | None  # None once it is saved
    counted_at: float
    learned_at: float
    stands_at: float  # an edit before this takes back whatever the learner has not reached yet


class Buffers:
    """A save normally means that the text is right. With auto-save it means nothing.

    Editors do not say which it was, but auto-save shows itself within seconds: a file is edited again
    just after it was saved. From then on saved text too must stand before it is learned.
    """

    def __init__(self) -> None:
        self.by_key: dict[str, Buffer] = {}
        self._saves_while_typing = False

    def edited(self, key: str, text: str, now: float) -> bool:
        """Whether a pause in the file's editing has ended."""
        earlier = self.by_key.get(key)
        stands_at = now + UNSAVED_STANDS_SECONDS
        self.by_key[key] = Buffer(text, now + SETTLE_SECONDS, stands_at, stands_at)
        if earlier and earlier.unsaved_text is None and now < earlier.stands_at:
            self._saves_while_typing = True
        return earlier is None or earlier.counted_at <= now

    def saved(self, key: str, now: float) -> None:
        earlier = self.by_key.get(key)
        if earlier and earlier.unsaved_text is not None:
            stands_at = min(earlier.stands_at, now + SAVED_STANDS_SECONDS)
            learned_at = stands_at if self._saves_while_typing else min(stands_at, now + SETTLE_SECONDS)
            self.by_key[key] = Buffer(None, now, learned_at, stands_at)

    def closed(self, key: str) -> None:
        self.by_key.pop(key, None)

    def has_save_waiting(self, now: float) -> bool:
        return any(it.unsaved_text is None and now < it.learned_at for it in self.by_key.values())

    def deadlines_after(self, moment: float) -> list[float]:
        times = (at for it in self.by_key.values() for at in (it.counted_at, it.learned_at, it.stands_at))
        return [at for at in times if at > moment]
