"""Stores what fine-tuning has made of a project: the dynamic copy, and the spans that it has seen."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from foretype_models.adaptation.seen_spans import PASSES, SeenSpans
from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint
from foretype_models.errors import ForetypeError
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.project.record import FileRecord
from foretype_models.tensors.tensor_file import Contents, TensorFormat

FORMAT = TensorFormat("learned project", 2)
# Version 1 left a copy's shape and pieces to its static network. These are the pieces of the shipped one.
_RELEASED_PIECES = Path(__file__).with_name("released_pieces.json")


@dataclass(frozen=True)
class Adaptation:
    """The weights and the seen spans share one file, so that no kill can leave them disagreeing."""

    base: str  # the digest of the static checkpoint that the copy grew from
    copy: PointerCheckpoint | None = None
    seen_spans: SeenSpans = field(default_factory=SeenSpans)
    tokens_learned: int = 0  # each token counts once, however many passes it had
    inherited: PointerCheckpoint | None = (
        None  # a copy of other static weights, until `copy` is fully trained
    )
    tokens_to_relearn: int = 0  # of those learned under other static weights, which must not count again

    @property
    def serving(self) -> PointerCheckpoint | None:
        return self.inherited or self.copy

    def tokens_owed(self, records: Sequence[FileRecord]) -> int:
        """The work that a learner would find, over all passes. Records come most important first."""
        return sum((one.end - one.start) * (PASSES - one.passes) for one in self.seen_spans.spans(records))

    def counting(self, tokens: int) -> "Adaptation":
        """Adds tokens that the copy has had its first pass over to the tally."""
        relearned = min(tokens, self.tokens_to_relearn)
        return replace(
            self,
            tokens_learned=self.tokens_learned + tokens - relearned,
            tokens_to_relearn=self.tokens_to_relearn - relearned,
        )

    def without_lost_names(self, static: PointerCheckpoint, records: Iterable[FileRecord]) -> "Adaptation":
        """Drops the project's names that its files no longer use. Returns itself if there are none."""
        copies = (self.copy, self.inherited)
        lost = {name for it in copies if it for name in it.vocabulary.names} - set(static.vocabulary.names)
        for record in records:
            lost.difference_update(record.words)
        if not lost:
            return self
        copy, inherited = (it and _without(it, lost) for it in copies)
        return replace(self, copy=copy, inherited=inherited)

    def save(self, path: Path) -> None:
        header: dict[str, Any] = {"base": self.base, "tokens_learned": self.tokens_learned}
        header["tokens_to_relearn"] = self.tokens_to_relearn
        tensors: dict[str, Any] = {"hashes": self.seen_spans.hashes, "times": self.seen_spans.times}
        for role, network in (("copy", self.copy), ("inherited", self.inherited)):
            header[role] = network.header() if network else None
            if network:
                tensors |= {f"{role}/{name}": it.astype(np.float16) for name, it in network.weights.items()}
        FORMAT.write(path, header, tensors)

    @staticmethod
    def load(path: Path, static: PointerCheckpoint) -> "Adaptation":
        """A copy of another static network cannot be trained further. It is served until it is replaced."""
        contents = FORMAT.read(path)
        try:
            header = contents.header if contents.version > 1 else _upgraded(contents.header, static)
            copy, inherited = (_network(path, contents, role, header[role]) for role in ("copy", "inherited"))
            seen_spans = SeenSpans(contents.tensors["hashes"], contents.tensors["times"])
            base, tally = header["base"], header["tokens_learned"]
            to_relearn = header.get("tokens_to_relearn", 0)
        except (KeyError, TypeError) as error:
            raise ForetypeError(f"{path} is damaged: it is incomplete ({error})") from error
        if any(type(it) is not int or it < 0 for it in (tally, to_relearn)) or not seen_spans.is_sound():
            raise ForetypeError(f"{path} is damaged: its record of what was trained on makes no sense")
        if base != static.digest:
            return Adaptation(static.digest, None, SeenSpans(), tally, inherited or copy, tally)
        return Adaptation(base, copy, seen_spans, tally, inherited, to_relearn)


@dataclass(frozen=True)
class Progress:
    done: int  # tokens, over all passes
    total: int
    snapshot: Adaptation | None = None  # at the end of each round


def _without(copy: PointerCheckpoint, names: set[str]) -> PointerCheckpoint:
    kept = [name for name in copy.vocabulary.names if name not in names]
    return copy.with_vocabulary(Vocabulary(kept, copy.vocabulary.pieces))


def _network(path: Path, contents: Contents, role: str, header: Any) -> PointerCheckpoint | None:
    prefix = f"{role}/"
    tensors = {k.removeprefix(prefix): v for k, v in contents.tensors.items() if k.startswith(prefix)}
    return None if header is None else PointerCheckpoint.of(path, header, tensors, contents.digest)


def _upgraded(header: dict[str, Any], static: PointerCheckpoint) -> dict[str, Any]:
    known = {**json.loads(_RELEASED_PIECES.read_bytes()), static.digest: static.vocabulary.pieces}
    names, pieces = header["names"], known.get(header["base"])
    copy = {"shape": asdict(static.shape), "names": names, "pieces": pieces, "origin": {}}
    return {**header, "copy": None if None in (names, pieces) else copy, "inherited": None}
