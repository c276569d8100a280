"""The folders that an editor has open. Every method returns at once: the work is done in the background."""

import logging
import os
import threading
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from foretype_models.knowledge import Knowledge
from foretype_models.network.checkpoint import Checkpoint
from foretype_server.engine.project.commons import Commons
from foretype_server.engine.project.project import Project
from foretype_server.engine.project.status import Status

__all__ = ["Status", "Workspace"]

_log = logging.getLogger(__name__)


class Workspace:
    def __init__(
        self, static: Checkpoint, checkpoint_path: Path, learn: bool, on_change: Callable[[], None]
    ) -> None:
        """`on_change` is called from a background thread when the status changes."""
        self._learn, self._on_change = learn, on_change
        self._commons = Commons(static, checkpoint_path, self._announce)
        self._projects: dict[Path, Project] = {}  # replaced whole, since other threads read it
        self._outside = Knowledge()
        self._own_status = Status(indexing=True)
        self._announced: Status | None = None
        self._announcing = threading.Lock()
        self._closed = False
        threading.Thread(target=self._read_jdk, name="jdk", daemon=True).start()

    def add_folder(self, folder: Path) -> None:
        root = _real(folder)
        if root not in self._projects and not self._closed:
            project = Project(root, self._commons, self._learn)
            self._projects = {**self._projects, root: project}
            project.start()

    def remove_folder(self, folder: Path) -> None:
        projects = dict(self._projects)
        if project := projects.pop(_real(folder), None):
            self._projects = projects
            project.close()

    def locate(self, path: Path | None) -> tuple[str, Knowledge]:
        """A file's key, and what is known of the innermost folder around it; else of the JDK alone."""
        if path is None:
            return "", self._outside
        nearest = min(self._holding(path), key=lambda found: len(found[1]), default=None)
        return (nearest[1], nearest[0].knowledge) if nearest else (path.name, self._outside)

    def edited(self, path: Path, text: str) -> None:
        self.typing()
        if path.suffix == ".java":
            for project, key in self._holding(path):
                project.agenda.edited(key, text)

    def saved(self, path: Path) -> None:
        for project, key in self._holding(path):
            project.agenda.saved(key)

    def closed(self, path: Path) -> None:
        for project, key in self._holding(path):
            project.agenda.buffer_closed(key)

    def files_changed(self, paths: Iterable[Path]) -> None:
        # The last part is left unresolved, since a file may just have been replaced by a link.
        folders: dict[Path, list[str]] = {}
        for path in paths:
            folders.setdefault(path.parent, []).append(path.name)
        for folder, names in folders.items():
            for project, key in self._holding(folder):
                project.agenda.files_changed(name if key == "." else f"{key}/{name}" for name in names)

    def typing(self) -> None:
        self._commons.note_typing()
        for project in self._projects.values():
            project.agenda.activity()

    def set_learn(self, learn: bool) -> None:
        self._learn = learn
        for project in self._projects.values():
            project.set_learn(learn)

    def forget(self) -> None:
        """Erases every open folder's state. They are not learned again until learning is next started."""
        for project in self._projects.values():
            project.tutor.forget()

    def status(self) -> Status:
        return Status.of_all([self._own_status, *(project.status() for project in self._projects.values())])

    def close(self) -> None:
        self._closed = True
        for project in self._projects.values():
            project.close()
        self._commons.close()

    def _holding(self, path: Path) -> Iterator[tuple[Project, str]]:
        real = _real(path)
        for root, project in self._projects.items():
            if real.is_relative_to(root):
                yield project, real.relative_to(root).as_posix()

    def _read_jdk(self) -> None:
        try:
            self._outside = self._outside.with_library(self._commons.jdk())
            self._own_status = Status()
        except Exception as error:
            _log.exception("reading the JDK failed")
            self._own_status = Status(problem=f"Reading the JDK failed: {error!r}")
        self._announce()

    def _announce(self) -> None:
        with self._announcing:
            earlier, self._announced = self._announced, self.status()
            changed = earlier != self._announced
        if changed and not self._closed:
            try:
                self._on_change()
            except Exception:  # a listener's fault must not end the thread that reads or learns
                _log.exception("reporting the status failed")


def _real(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path
