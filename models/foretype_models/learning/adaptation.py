"""What has been learned of a project by gradient descent: the dynamic copy, and what it was taught."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from foretype_models.errors import ForetypeError
from foretype_models.learning.ledger import PASSES, Ledger
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.network.vocabulary import Vocabulary
from foretype_models.study import Study
from foretype_models.tensor_file import TensorFormat

FORMAT = TensorFormat("learned project", 1)


@dataclass(frozen=True)
class Adaptation:
    """Weights and ledger share one file, so that no kill can leave them disagreeing."""

    base: str  # the digest of the static checkpoint that the copy grew from
    copy: Checkpoint | None = None
    ledger: Ledger = field(default_factory=Ledger)
    tokens_learned: int = 0  # each token counts once, however many passes it had

    def tokens_owed(self, studies: Sequence[Study]) -> int:
        """The work that a learner would find, over all passes. Studies come most important first."""
        return sum((one.end - one.start) * (PASSES - one.taught) for one in self.ledger.lessons(studies))

    def save(self, path: Path) -> None:
        names = self.copy.vocabulary.names if self.copy else None
        weights = (
            {f"copy/{k}": v.astype(np.float16) for k, v in self.copy.weights.items()} if self.copy else {}
        )
        header = {"base": self.base, "names": names, "tokens_learned": self.tokens_learned}
        FORMAT.write(path, header, {**weights, "hashes": self.ledger.hashes, "times": self.ledger.times})

    @staticmethod
    def load(path: Path, static: Checkpoint) -> "Adaptation":
        """A copy of another static network is of no use, so then only the tally is kept."""
        contents = FORMAT.read(path)
        header, tensors = contents.header, contents.tensors
        if header["base"] != static.digest:
            return Adaptation(static.digest, tokens_learned=header["tokens_learned"])
        copy = None
        if header["names"] is not None:
            vocabulary = Vocabulary(header["names"], static.vocabulary.pieces)
            weights = {k[len("copy/") :]: v.astype(np.float32) for k, v in tensors.items() if "/" in k}
            if {name: array.shape for name, array in weights.items()} != static.shape.tensors(
                vocabulary.rows
            ):
                raise ForetypeError(f"{path} is damaged: its weights do not fit the network")
            copy = Checkpoint(static.shape, vocabulary, weights, digest=contents.digest)
        return Adaptation(
            static.digest, copy, Ledger(tensors["hashes"], tensors["times"]), header["tokens_learned"]
        )
