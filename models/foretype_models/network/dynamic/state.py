"""What has been learned of a project, and its file: the dynamic copy, the passages, and a tally."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.network.dynamic.output_layer import DynamicCopy
from foretype_models.network.dynamic.passages import Hashes, TokenizedFile, Unlearned, passages_of
from foretype_models.network.inference import AttentiveWeights
from foretype_models.tensors.tensor_file import TensorFormat, Tensors

FORMAT = TensorFormat("learned project", 3)  # earlier ones hold a whole copy of the pointer network
MOST_PASSAGES = 250_000


@dataclass(frozen=True, eq=False)
class LearnedState:
    """The copy and the passages share one file, so that no kill can leave them disagreeing."""

    base: str  # the digest of the static network, whose states the copy reads
    copy: DynamicCopy | None = None
    passages: Hashes = field(default_factory=lambda: np.zeros(0, np.uint64))  # sorted
    tokens_learned: int = 0
    tokens_to_relearn: int = 0  # of those learned under another network, which must not count again
    is_outdated: bool = False  # its file still holds the copy of that other network

    @staticmethod
    def blank(weights: AttentiveWeights | None) -> "LearnedState":
        """None stands for a network of another kind, which has no dynamic copy."""
        return LearnedState(weights.checkpoint.digest if weights else "")

    def after(self, copy: DynamicCopy, parts: Sequence[Unlearned]) -> "LearnedState":
        """The state once `copy` has learned these parts of files."""
        tokens = sum(it.size for it in parts)
        relearned = min(tokens, self.tokens_to_relearn)
        new = np.unique(np.concatenate([it.passages for it in parts]))
        new = new[self.passages.searchsorted(new) == self.passages.searchsorted(new, "right")]
        passages = np.insert(self.passages, self.passages.searchsorted(new), new)
        tally = self.tokens_learned + tokens - relearned
        return LearnedState(self.base, copy, passages, tally, self.tokens_to_relearn - relearned)

    def bounded(self, files: Iterable[TokenizedFile]) -> "LearnedState":
        """Passages that the files have lost, as to another branch, are remembered while there is room."""
        if len(self.passages) <= MOST_PASSAGES:
            return self
        present = np.concatenate([self.passages[:0], *(passages_of(it)[0] for it in files)])
        kept = np.intersect1d(self.passages, present)
        return replace(self, passages=kept) if len(kept) < len(self.passages) else self

    def without(self, names: Collection[str]) -> "LearnedState":
        if not (self.copy and names):
            return self
        kept = np.flatnonzero([name not in names for name in self.copy.names])
        return replace(self, copy=self.copy.keeping(kept))

    def save(self, path: Path) -> None:
        copy, tallies = self.copy, {it: getattr(self, it) for it in ("tokens_learned", "tokens_to_relearn")}
        tensors: Tensors = {it: getattr(copy, it) for it in ("vectors", "squares", "moments") if copy}
        header = {"base": self.base, "names": copy and copy.names, **tallies}
        FORMAT.write(path, header, {**tensors, "passages": self.passages})

    @staticmethod
    def load(path: Path, weights: AttentiveWeights | None) -> "LearnedState":
        """Of what was learned under other weights, only the tally is of use."""
        contents, base = FORMAT.read(path), LearnedState.blank(weights).base
        header, tensors = contents.header, contents.tensors
        tally, to_relearn = header.get("tokens_learned", -1), header.get("tokens_to_relearn", 0)
        if any(type(it) is not int or it < 0 for it in (tally, to_relearn)):
            raise ForetypeError(f"{path} is damaged: its tally makes no sense")
        if contents.version < FORMAT.version or header.get("base") != base:
            return LearnedState(base, tokens_learned=tally, tokens_to_relearn=tally, is_outdated=True)
        if not _is_sound(names := header.get("names"), tensors, weights.config.width + 1 if weights else 0):
            raise ForetypeError(f"{path} is damaged: its weights do not fit its names")
        passages = tensors.pop("passages")
        copy = None if names is None else DynamicCopy(names, **tensors)
        return LearnedState(base, copy, passages, tally, to_relearn)


def _is_sound(names: object, tensors: Tensors, inputs: int) -> bool:
    passages = tensors.get("passages", np.zeros(0))
    expected: dict[str, object] = {"passages": ("uint64", (passages.size,))}
    if isinstance(names, list) and all(isinstance(it, str) for it in names):
        expected["vectors"] = "float16", (len(names), inputs)
        expected["squares"] = "float32", (len(names),)
        expected["moments"] = "float32", (inputs, inputs)
    elif names is not None:
        return False
    return (
        {name: (it.dtype.name, it.shape) for name, it in tensors.items()} == expected
        and all(np.isfinite(it).all() for it in tensors.values())
        and bool((passages[:-1] < passages[1:]).all())
    )
