"""The tokens that a transformer has read, as a tree, so that no shared prefix is read twice.

The prompt is the trunk. Other spellings of its last word, speculative drafts and searched lines branch off
it, and one pass reads any number of branches: a mask lets each token see only its ancestors.
"""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from foretype_models.pretrained.model_folder import CACHE_SLOTS
from foretype_models.pretrained.transformer import Floats, Transformer

Tokens = tuple[int, ...]

MAX_PROMPT = CACHE_SLOTS - 384  # the rest is for branches
_STALE_SLOTS = 128  # branches of earlier requests are kept up to here, since attention pays for each
_CHUNK = 32  # prompt tokens in a pass: a cancelled read ends after one
_REMEMBERED_BYTES = 12 << 20
_ROOT = -1


class Cancelled(Exception):
    """The caller no longer wants the answer. What was read for it stays."""


class KVCache:
    def __init__(self, transformer: Transformer) -> None:
        self._transformer = transformer
        self._slots: dict[tuple[int, int], int] = {}  # by the parent's slot and the token, in slot order
        self._parents: list[int] = []
        self._distributions: OrderedDict[int, Floats] = OrderedDict()

    def prefill(self, prompt: Tokens, is_cancelled: Callable[[], bool]) -> None:
        """Reads the prompt, but for a few tokens that can share a pass with what follows them."""
        trunk = self._walk(prompt)
        if len(self._parents) - len(trunk) > _STALE_SLOTS:
            self._keep(trunk + (self._descendants(trunk[-1]) if len(trunk) == len(prompt) else []))
        for end in range(len(trunk) + _CHUNK, len(prompt), _CHUNK):
            self.read(prompt[:end], [()], is_cancelled)

    def read(self, prompt: Tokens, paths: Sequence[Tokens], is_cancelled: Callable[[], bool]) -> None:
        """Reads what is new of these paths after the prompt, in one pass."""
        if is_cancelled():
            raise Cancelled
        trunk = self._walk(prompt)
        start, unread = trunk[-1] if trunk else _ROOT, prompt[len(trunk) :]
        size, positions = len(self._parents), []
        new: dict[tuple[int, int], int] = {}
        for path in paths:
            slot = start
            for position, token in enumerate(unread + path, len(trunk)):
                if (key := (slot, token)) not in self._slots and key not in new:
                    new[key] = size + len(new)
                    positions.append(position)
                slot = new[key] if key in new else self._slots[key]
        if size + len(new) > CACHE_SLOTS:
            needed = {*trunk, *(it for path in paths for it in self._walk(unread + path, start))}
            if len(needed) == size:
                raise ValueError("the paths do not fit in the cache")
            self._keep(needed)
            self.read(prompt, paths, is_cancelled)
        elif new:
            parents = [parent for parent, _ in new]
            self._transformer.read([token for _, token in new], positions, self._mask(trunk, parents))
            self._slots |= new
            self._parents += parents

    def has_read(self, tokens: Tokens) -> bool:
        return len(self._walk(tokens)) == len(tokens)

    def distributions(self, prompt: Tokens, paths: Sequence[Tokens]) -> list[Floats]:
        """The next token's probabilities after the prompt and each path, all of which have been read."""
        end = self._walk(prompt)[-1]
        slots = [[end, *self._walk(path, end)][len(path)] for path in paths]
        if missing := sorted(set(slots) - self._distributions.keys()):
            rows = self._transformer.probabilities(missing)
            self._distributions.update((slot, row.copy()) for slot, row in zip(missing, rows, strict=True))
        found = [self._distributions[it] for it in slots]
        for slot in slots:
            self._distributions.move_to_end(slot)
        while found and len(self._distributions) * found[0].nbytes > _REMEMBERED_BYTES:
            self._distributions.popitem(last=False)
        return found

    def _walk(self, tokens: Tokens, slot: int = _ROOT) -> list[int]:
        """The slots of as many of the tokens as were read."""
        slots = []
        for token in tokens:
            if (slot := self._slots.get((slot, token), _ROOT)) == _ROOT:
                break
            slots.append(slot)
        return slots

    def _descendants(self, ancestor: int) -> list[int]:
        family = {ancestor}
        for slot in range(ancestor + 1, len(self._parents)):
            if self._parents[slot] in family:
                family.add(slot)
        return sorted(family)[: _STALE_SLOTS // 2]

    def _mask(self, trunk: list[int], parents: list[int]) -> Floats:
        size, end = len(self._parents), trunk[-1] if trunk else _ROOT
        mask = np.full((len(parents), size + len(parents)), -1e9, np.float32)
        trunk_slots = np.array(trunk, np.intp)
        for slot, (row, parent) in enumerate(zip(mask, parents, strict=True), size):
            if parent >= size:
                row[:] = mask[parent - size]
            else:
                row[trunk_slots] = 0
                while parent != end:
                    row[parent], parent = 0, self._parents[parent]
            row[slot] = 0
        return mask

    def _keep(self, slots: Iterable[int]) -> None:
        """Frees all other slots. The parent of each must be among them."""
        kept = sorted(set(slots))
        moved = [slot for index, slot in enumerate(kept) if slot != index]
        self._transformer.move(moved, len(kept) - len(moved))
        places = {_ROOT: _ROOT} | {slot: index for index, slot in enumerate(kept)}
        self._slots = {
            (places[parent], token): places[slot]
            for (parent, token), slot in self._slots.items()
            if slot in places
        }
        self._parents = [parent for parent, _ in self._slots]
        self._distributions = OrderedDict(
            (places[slot], row) for slot, row in self._distributions.items() if slot in places
        )
