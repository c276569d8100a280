"""A counter with named groups that is cheap to copy and change."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

Item = TypeVar("Item", bound=Hashable)


class GroupedCounter(Generic[Item]):
    """Counted items in named groups. A successor shares the groups that it does not change."""

    def __init__(self, earlier: "GroupedCounter[Item] | None" = None) -> None:
        self._groups: dict[str, dict[Item, int]] = dict(earlier._groups) if earlier else {}
        self._copied: set[str] = set()

    @cached_property
    def names(self) -> list[str]:
        return sorted(self._groups)

    def group(self, name: str) -> Mapping[Item, int]:
        return self._groups.get(name, {})

    def add(self, entries: Iterable[tuple[str, Item]], change: int) -> None:
        for name, item in entries:
            if name not in self._copied:
                self._groups[name] = dict(self.group(name))
                self._copied.add(name)
            group = self._groups.setdefault(name, {})
            group[item] = group.get(item, 0) + change
            if not group[item]:
                del group[item]
            if not group:
                del self._groups[name]
