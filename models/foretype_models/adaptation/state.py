"""Stores what fine-tuning has made of a project: the dynamic copy, and the spans that it has seen."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from foretype_models.adaptation.seen_spans import PASSES, SeenSpans
from foretype_models.errors import ForetypeError
from foretype_models.networks.pointer.checkpoint import Checkpoint
from foretype_models.project.record import FileRecord
from foretype_models.tensors.tensor_file import Contents, TensorFormat

FORMAT = TensorFormat("learned project", 2)
# Version 1 left a copy's shape and pieces to its static network. These are the pieces of the shipped one.
_RELEASED_PIECES = Path(__file__).with_name("released_pieces.json")


@dataclass(frozen=True)
class Adaptation:
    """The weights and the seen spans share one file, so that no kill can leave them disagreeing."""

    base: str  # the digest of the static checkpoint that the copy grew from
    copy: Checkpoint | None = None
    seen_spans: SeenSpans = field(default_factory=SeenSpans)
    tokens_learned: int = 0  # each token counts once, however many passes it had
    inherited: Checkpoint | None = (
        None  # a copy of other static weights, until `copy` has been trained in full
    )

    @property
    def serving(self) -> Checkpoint | None:
        return self.inherited or self.copy

    def tokens_owed(self, records: Sequence[FileRecord]) -> int:
        """The work that a learner would find, over all passes. Records come most important first."""
        return sum((one.end - one.start) * (PASSES - one.passes) for one in self.seen_spans.spans(records))

    def save(self, path: Path) -> None:
        header: dict[str, Any] = {"base": self.base, "tokens_learned": self.tokens_learned}
        tensors: dict[str, Any] = {"hashes": self.seen_spans.hashes, "times": self.seen_spans.times}
        for role, network in (("copy", self.copy), ("inherited", self.inherited)):
            header[role] = network.header() if network else None
            if network:
                tensors |= {f"{role}/{name}": it.astype(np.float16) for name, it in network.weights.items()}
        FORMAT.write(path, header, tensors)

    @staticmethod
    def load(path: Path, static: Checkpoint) -> "Adaptation":
        """A copy of another static network cannot be trained further. It is served until it is replaced."""
        contents = FORMAT.read(path)
        try:
            header = contents.header if contents.version > 1 else _upgraded(contents.header, static)
            copy, inherited = (_network(path, contents, role, header[role]) for role in ("copy", "inherited"))
            seen_spans = SeenSpans(contents.tensors["hashes"], contents.tensors["times"])
            base, tally = header["base"], header["tokens_learned"]
        except (KeyError, TypeError) as error:
            raise ForetypeError(f"{path} is damaged: it is incomplete ({error})") from error
        if type(tally) is not int or tally < 0 or not seen_spans.is_sound():
            raise ForetypeError(f"{path} is damaged: its record of what was trained on makes no sense")
        if base != static.digest:
            return Adaptation(static.digest, tokens_learned=tally, inherited=inherited or copy)
        return Adaptation(base, copy, seen_spans, tally, inherited)


@dataclass(frozen=True)
class Progress:
    done: int  # tokens, over all passes
    total: int
    snapshot: Adaptation | None = None  # at the end of each round


def _network(path: Path, contents: Contents, role: str, header: Any) -> Checkpoint | None:
    prefix = f"{role}/"
    tensors = {k.removeprefix(prefix): v for k, v in contents.tensors.items() if k.startswith(prefix)}
    return None if header is None else Checkpoint.of(path, header, tensors, contents.digest)


def _upgraded(header: dict[str, Any], static: Checkpoint) -> dict[str, Any]:
    known = {**json.loads(_RELEASED_PIECES.read_bytes()), static.digest: static.vocabulary.pieces}
    names, pieces = header["names"], known.get(header["base"])
    copy = {"shape": asdict(static.shape), "names": names, "pieces": pieces, "origin": {}}
    return {**header, "copy": None if None in (names, pieces) else copy, "inherited": None}
