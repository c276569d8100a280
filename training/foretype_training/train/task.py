"""What `fit` needs of a network in order to train it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from torch import Tensor
from torch.optim import Optimizer

from foretype_models.network.base_checkpoint import BaseCheckpoint
from foretype_models.network.torch_layers import EmbeddingNetwork
from foretype_training.train.distributed import SharedObjective


@dataclass(frozen=True)
class Validation:
    loss: float  # nats per token
    names_mrr: float  # MRR@10 among names; one that is in neither vocabulary nor memory is a miss


class TrainingTask(Protocol):
    """A network with its batches and its loss. Every process of a run has one, for its part of each batch."""

    @property
    def network(self) -> EmbeddingNetwork: ...

    @property
    def objective(self) -> SharedObjective: ...

    @property
    def inner_matrices(self) -> Sequence[str]:
        """The parameters that Muon may train: all matrices but those that read tokens or give logits."""

    def descend(self, step: int, optimizers: Sequence[Optimizer]) -> tuple[float, int]:
        """Trains on a step's batch. Returns this process's sum of losses, and its tokens."""

    def validate(self) -> Validation: ...

    def checkpoint(self) -> BaseCheckpoint[Any]: ...

    def carried(self) -> dict[str, Tensor]:
        """What the batch rows of all processes remember between steps."""

    def restore(self, carried: dict[str, Tensor]) -> None: ...
