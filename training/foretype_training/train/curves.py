"""Writes a run's learning curves as TensorBoard event files."""

import time
from collections.abc import Mapping
from pathlib import Path

from tensorboardX import RecordWriter
from tensorboardX.proto.event_pb2 import Event, SessionLog
from tensorboardX.proto.summary_pb2 import Summary


class CurveWriter:
    """Writes each point at once. `SummaryWriter` queues them, so a kill could leave a gap."""

    def __init__(self, folder: Path | None, steps_done: int) -> None:
        """Without a folder nothing is written."""
        self._file = None
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = RecordWriter(str(folder.resolve() / f"events.out.tfevents.{time.time_ns()}"))
        self._write(Event(file_version="brain.Event:2"))
        # This makes TensorBoard drop what a killed run wrote after its last save.
        first_step = steps_done + 1 if steps_done else 0
        self._write(Event(step=first_step, session_log=SessionLog(status=SessionLog.START)))

    def add(self, step: int, points: Mapping[str, float]) -> None:
        values = [Summary.Value(tag=tag, simple_value=value) for tag, value in points.items()]
        self._write(Event(step=step, summary=Summary(value=values)))

    def close(self) -> None:
        if self._file:
            self._file.close()

    def _write(self, event: Event) -> None:
        if self._file:
            event.wall_time = time.time()
            self._file.write(event.SerializeToString())
            self._file.flush()
