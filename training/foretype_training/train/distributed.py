"""Data-parallel training under `torchrun`: the processes on one machine split each batch's rows."""

import gc
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

import torch
from torch import Tensor, distributed
from torch.nn.parallel import DistributedDataParallel

from foretype_models.errors import ForetypeError

_LOOPBACK = "127.0.0.1"
_LOOPBACK_INTERFACE = {"linux": "lo", "darwin": "lo0"}.get(sys.platform)


class SharedObjective(Protocol):
    reader: torch.nn.Module  # the module through which it calls the network


class ProcessGroup:
    """The processes of one run. Without `torchrun` there is one, and it opens no socket."""

    def __init__(self) -> None:
        launched = distributed.is_torchelastic_launched()
        self._rank = int(os.environ["RANK"]) if launched else 0
        self.count = int(os.environ["WORLD_SIZE"]) if launched else 1
        self.leads = self._rank == 0  # only this one writes
        if launched and int(os.environ["LOCAL_WORLD_SIZE"]) != self.count:
            raise ForetypeError("a run's processes must all be on one machine")
        gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
        if 0 < gpus < self.count:
            raise ForetypeError(f"{self.count} processes need a GPU each, and this machine has {gpus}")
        self.device = torch.device("cuda", self._rank) if gpus else torch.device("cpu")

    def rows_of(self, rows: int) -> slice:
        if rows < self.count:
            raise ForetypeError(f"{self.count} processes need a lane each, and the config has {rows}")
        return slice(rows * self._rank // self.count, rows * (self._rank + 1) // self.count)

    def share_of(self, count: int) -> range:
        """This process's part of so many independent jobs."""
        return range(self._rank, count, self.count)

    @contextmanager
    def joined(self, objective: SharedObjective) -> Iterator[None]:
        """Connects to the other processes. Inside, the objective's gradients are summed over all."""
        if self.count == 1:
            yield
            return
        if _LOOPBACK_INTERFACE:
            os.environ["GLOO_SOCKET_IFNAME"] = os.environ["NCCL_SOCKET_IFNAME"] = _LOOPBACK_INTERFACE
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
        backend = "nccl" if self.device.type == "cuda" else "gloo"
        distributed.init_process_group(backend, store=self._store(), rank=self._rank, world_size=self.count)
        reader = objective.reader
        try:
            objective.reader = _shared(reader)
            yield
        finally:
            # If the wrapper outlived the group, freeing it would join gloo's threads while holding the GIL.
            objective.reader = reader
            gc.collect()
            distributed.destroy_process_group()

    def add_in_place(self, tensor: Tensor) -> None:
        if self.count > 1:
            distributed.all_reduce(tensor)

    def add_up(self, *values: float) -> list[float]:
        """Each value summed over the processes. All get the same sums, so all decide alike."""
        sums = torch.tensor(values, dtype=torch.float64, device=self.device)
        self.add_in_place(sums)
        return sums.tolist()

    def _store(self) -> distributed.Store:
        port = int(os.environ["MASTER_PORT"])
        hosts = self.leads and os.environ.get("TORCHELASTIC_USE_AGENT_STORE") != "True"
        # Given no socket, the store would listen on every interface.
        listener = socket.create_server((_LOOPBACK, port)).detach() if hosts else None
        store = distributed.TCPStore(_LOOPBACK, port, self.count, hosts, master_listen_fd=listener)
        return distributed.PrefixStore(f"attempt{os.environ['TORCHELASTIC_RESTART_COUNT']}", store)


def _shared(network: torch.nn.Module) -> DistributedDataParallel:
    shared = DistributedDataParallel(network)
    shared.register_comm_hook(None, _sum_gradients)
    return shared


def _sum_gradients(state: object, bucket: distributed.GradBucket) -> torch.futures.Future[Tensor]:
    """Sums gradients instead of averaging them, as each loss is already divided by the whole batch's size."""
    summing = distributed.all_reduce(bucket.buffer(), async_op=True).get_future()
    summed: torch.futures.Future[Tensor] = summing.then(lambda done: done.value()[0])
    return summed
