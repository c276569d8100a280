"""The folders that an editor has open. Every method returns at once: the work is done in the background."""

import logging
import threading
from collections.abc import Callable, Iterable
from pathlib import Path

from foretype_models.languages.registry import language_of
from foretype_models.predictor import Predictor
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language
from foretype_server.engine.pool import ProjectPool
from foretype_server.engine.project import Project
from foretype_server.engine.status import Status
from foretype_server.indexing.paths import real
from foretype_server.indexing.plain_index import is_plain
from foretype_server.indexing.scan import may_be_output

_log = logging.getLogger(__name__)


class Workspace:
    def __init__(
        self, predictor: Predictor, learn: bool, on_change: Callable[[], None], pool: ProjectPool
    ) -> None:
        """`on_change` is called, from any thread, when the status changes. `pool` holds other editors."""
        self._on_change = on_change
        self._announced: tuple[Status, bool] | None = None
        self._announcing = threading.Lock()
        self._closed = False
        self._latest: tuple[Path, list[tuple[Project, str]]] | None = None
        self._pool = pool
        with self._announcing:  # another thread may announce at once
            self._client = self._pool.join(predictor, learn, self._announce)

    @property
    def is_held_back(self) -> bool:
        """Whether another editor keeps one of the folders from being learned."""
        learns = self._pool.learns
        return self._client.learn and not all(learns.get(it, True) for it in self._client.projects.values())

    def add_folder(self, folder: Path) -> None:
        root, self._latest = real(folder), None
        if root not in self._client.projects and not self._closed:
            self._pool.open(self._client, root)

    def remove_folder(self, folder: Path) -> None:
        self._latest = None
        if (root := real(folder)) in self._client.projects:
            self._pool.release(self._client, root)

    def locate(self, path: Path | None) -> tuple[str, ProjectSnapshot]:
        """Returns a file's key and its innermost project's snapshot. Outside any, that holds the JDK only."""
        if path is None:
            return "", self._client.resources.outside
        nearest = min(self._holding(path), key=lambda found: len(found[1]), default=None)
        return (nearest[1], nearest[0].snapshot) if nearest else (path.name, self._client.resources.outside)

    def root_of(self, path: Path) -> Path | None:
        """Returns the folder of a file's innermost project."""
        return max((project.root for project, _ in self._holding(path)), default=None)

    def edited(self, path: Path, text: str) -> None:
        self.typing()
        if language_of(path.name):
            for project, key in self._holding(path):
                self._pool.edited(self._client, project, key, text)

    def saved(self, path: Path) -> None:
        for project, key in self._holding(path):
            self._pool.saved(self._client, project, key)

    def closed(self, path: Path) -> None:
        for project, key in self._holding(path):
            self._pool.closed(self._client, project, key)
        self._latest = None

    def files_changed(self, paths: Iterable[Path]) -> None:
        # The last part is left unresolved, since a file may just have been replaced by a link.
        folders: dict[Path, list[str]] = {}
        self._latest = None
        for path in paths:
            folders.setdefault(path.parent, []).append(path.name)
        for folder, names in folders.items():
            for project, key in self._holding(folder):
                keys = [it if key == "." else f"{key}/{it}" for it in names]
                # A build writes thousands of plain files. Any that does count is found by a later scan.
                if keys := [it for it in keys if not (is_plain(it) and may_be_output(it))]:
                    project.scheduler.files_changed(keys)
            resolved = real(folder)
            for root, project in self._client.projects.items():
                if resolved in root.parents and root.relative_to(resolved).parts[0] in names:
                    project.scheduler.files_changed(())  # the root itself, or a folder around it

    def typing(self) -> None:
        self._client.resources.job_runner.note_typing()
        for project in self._client.projects.values():
            project.scheduler.activity()

    def set_learn(self, learn: bool) -> None:
        self._pool.set_learn(self._client, learn)

    def set_languages(self, languages: frozenset[Language]) -> None:
        """Says which plain languages are indexed."""
        self._pool.set_languages(self._client, languages)

    def forget(self) -> None:
        """Erases every open folder's state. They are not learned again until learning is next started."""
        for project in self._client.projects.values():
            project.fine_tuning.forget()

    def status(self) -> Status:
        projects = self._client.projects.values()
        return Status.of_all(self._client.resources.status, [project.status() for project in projects])

    def close(self) -> None:
        self._closed, self._latest = True, None
        self._pool.leave(self._client)

    def _holding(self, path: Path) -> list[tuple[Project, str]]:
        """Returns each project around a path, with its key there. Cached, since following links is slow."""
        if not self._latest or self._latest[0] != path:
            resolved, projects = real(path), self._client.projects
            roots = filter(resolved.is_relative_to, projects)
            self._latest = path, [(projects[root], resolved.relative_to(root).as_posix()) for root in roots]
        return self._latest[1]

    def _announce(self) -> None:
        with self._announcing:
            earlier, self._announced = self._announced, (self.status(), self.is_held_back)
            changed = earlier != self._announced
        if changed and not self._closed:
            try:
                self._on_change()
            except Exception:  # a listener's fault must not end the thread that reads or learns
                _log.exception("reporting the status failed")
