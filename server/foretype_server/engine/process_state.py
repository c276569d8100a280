"""What the editors of one process share: the models, the open projects, and the room for caches."""

from contextlib import suppress
from pathlib import Path
from weakref import WeakSet, WeakValueDictionary

from foretype_models.errors import ForetypeError
from foretype_models.predictor import Predictor
from foretype_server.engine.caches import DocumentCaches
from foretype_server.engine.pool import ProjectPool
from foretype_server.hosting.sharing import ModelPool


class ProcessState:
    def __init__(self, pool: ProjectPool) -> None:
        self.pool = pool
        self.pretrained = ModelPool()
        self._by_digest: WeakValueDictionary[str, Predictor] = WeakValueDictionary()
        self.caches: WeakSet[DocumentCaches] = WeakSet()
        self._shipped_digest = ""

    def predictor(self, checkpoint: Path | None = None) -> Predictor:
        """Returns the one predictor for these weights. A user's own file is read anew, as it may change."""
        if checkpoint is None and (shipped := self._by_digest.get(self._shipped_digest)):
            return shipped
        with suppress(OSError):  # loading says what else is wrong
            if checkpoint and checkpoint.exists() and not checkpoint.is_file():
                raise ForetypeError(f"{checkpoint} is not a file")  # reading a pipe would stall every editor
        if checkpoint:
            if not (loaded := Predictor(checkpoint)).uses_the_project:
                return loaded
        else:
            loaded = Predictor()
            self._shipped_digest = loaded.digest
        return self._by_digest.setdefault(loaded.digest, loaded)
