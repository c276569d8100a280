"""The open projects of a process. Editors with the same weights share each folder's project."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from foretype_models.predictor import Predictor
from foretype_models.text.language import Language
from foretype_server.engine.project import Project
from foretype_server.engine.resources import SharedResources


@dataclass(eq=False)
class ClientHandle:
    """What the pool knows of one editor."""

    resources: SharedResources
    learn: bool
    announce: Callable[[], None]
    languages: frozenset[Language] = frozenset()  # the plain ones that it has switched on
    projects: dict[Path, Project] = field(default_factory=dict)  # replaced whole, since other threads read it
    unsaved: dict[tuple[Project, str], tuple[float, str]] = field(default_factory=dict)  # when, and the text


class ProjectPool:
    """Opens and closes projects as editors come and go, and decides which may learn. Not thread-safe."""

    def __init__(self, is_shared: bool) -> None:
        self.clients: tuple[ClientHandle, ...] = ()
        self.learns: dict[Project, bool] = {}  # every open project, and whether it may learn
        self._is_shared = is_shared

    def join(self, predictor: Predictor, learn: bool, announce: Callable[[], None]) -> ClientHandle:
        alike = (it.resources for it in self.clients if it.resources.predictor.digest == predictor.digest)
        client = ClientHandle(
            next(alike, None) or SharedResources(predictor, self._announce), learn, announce
        )
        self.clients += (client,)
        return client

    def leave(self, client: ClientHandle) -> None:
        for root in client.projects:
            self.release(client, root)
        self.clients = tuple(it for it in self.clients if it is not client)
        if not any(it.resources is client.resources for it in self.clients):
            client.resources.close()

    def open(self, client: ClientHandle, root: Path) -> None:
        alike = (
            it.projects[root]
            for it in self.clients
            if it.resources is client.resources and root in it.projects
        )
        present = next(alike, None)
        learn = client.learn and self._may_learn(root)
        project = present or Project(root, client.resources, learn, client.languages)
        client.projects = {**client.projects, root: project}
        if present:
            project.scheduler.files_changed(())  # the other editors may report no changes on disk
        else:
            self.learns[project] = learn
            project.start()
        self._settle_learning()

    def release(self, client: ClientHandle, root: Path) -> None:
        project = client.projects[root]
        client.projects = {other: it for other, it in client.projects.items() if other != root}
        if not self.holders(project):
            del self.learns[project]
            project.close()
        for key in [key for owner, key in client.unsaved if owner is project]:
            self.closed(client, project, key)
        self._settle_learning()

    def holders(self, project: Project) -> list[ClientHandle]:
        return [it for it in self.clients if it.projects.get(project.root) is project]

    def set_learn(self, client: ClientHandle, learn: bool) -> None:
        client.learn = learn
        self._settle_learning()
        for project, key in client.unsaved if self._is_shared else ():
            self._show_unsaved(project, key, otherwise=project.scheduler.buffer_closed)

    def set_languages(self, client: ClientHandle, languages: frozenset[Language]) -> None:
        client.languages = languages
        self._settle_learning()

    def edited(self, client: ClientHandle, project: Project, key: str, text: str) -> None:
        client.unsaved[project, key] = time.monotonic(), text
        if self._shows_unsaved(client):
            project.scheduler.edited(key, text)

    def saved(self, client: ClientHandle, project: Project, key: str) -> None:
        client.unsaved.pop((project, key), None)
        project.scheduler.saved(key)
        self._show_unsaved(project, key, otherwise=lambda _: None)

    def closed(self, client: ClientHandle, project: Project, key: str) -> None:
        was_shown = client.unsaved.pop((project, key), None) and self._shows_unsaved(client)
        if was_shown or self._unsaved_text(project, key) is None:
            self._show_unsaved(project, key, otherwise=project.scheduler.buffer_closed)

    def _show_unsaved(self, project: Project, key: str, otherwise: Callable[[str], None]) -> None:
        """Gives the project the latest unsaved text that any editor has of a file, or calls `otherwise`."""
        if (text := self._unsaved_text(project, key)) is None:
            otherwise(key)
        else:
            project.scheduler.edited(key, text)

    def _unsaved_text(self, project: Project, key: str) -> str | None:
        showing = (it.unsaved for it in self.clients if self._shows_unsaved(it))
        edits = [unsaved[project, key] for unsaved in showing if (project, key) in unsaved]
        return max(edits)[1] if edits else None

    def _shows_unsaved(self, client: ClientHandle) -> bool:
        """Whether projects get this editor's unsaved text. A shared one could learn it later."""
        return client.learn or not self._is_shared

    def _may_learn(self, root: Path) -> bool:
        """Whether a folder may be learned: not while an editor with learning off can save files there."""
        barred = (other for client in self.clients if not client.learn for other in client.projects)
        return not any(root.is_relative_to(other) or other.is_relative_to(root) for other in barred)

    def _settle_learning(self) -> None:
        for project, learns in self.learns.items():
            project.set_languages(
                frozenset[Language]().union(*(it.languages for it in self.holders(project)))
            )
            if self._may_learn(project.root) != learns:
                self.learns[project] = not learns
                project.set_learn(not learns)
        self._announce()

    def _announce(self) -> None:
        for client in self.clients:
            client.announce()
