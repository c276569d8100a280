"""The open projects of a process. Editors with the same weights share each folder's index and learner."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from foretype_models.network.checkpoint import Checkpoint
from foretype_server.engine.project.commons import Commons
from foretype_server.engine.project.project import Project


@dataclass(eq=False)
class Seat:
    """One editor's place in the pool."""

    commons: Commons
    learn: bool
    announce: Callable[[], None]
    projects: dict[Path, Project] = field(default_factory=dict)  # replaced whole, since other threads read it
    unsaved: dict[tuple[Project, str], tuple[float, str]] = field(default_factory=dict)  # when, and the text


class Pool:
    """Use it from one thread."""

    def __init__(self, is_shared: bool) -> None:
        self.seats: tuple[Seat, ...] = ()
        self.learns: dict[Project, bool] = {}  # every open project, and whether it may learn
        self._is_shared = is_shared

    def join(self, static: Checkpoint, path: Path, learn: bool, announce: Callable[[], None]) -> Seat:
        alike = (it.commons for it in self.seats if it.commons.static.digest == static.digest)
        seat = Seat(next(alike, None) or Commons(static, path, self._announce), learn, announce)
        self.seats += (seat,)
        return seat

    def leave(self, seat: Seat) -> None:
        for root in seat.projects:
            self.release(seat, root)
        self.seats = tuple(it for it in self.seats if it is not seat)
        if not any(it.commons is seat.commons for it in self.seats):
            seat.commons.close()

    def open(self, seat: Seat, root: Path) -> None:
        alike = (it.projects[root] for it in self.seats if it.commons is seat.commons and root in it.projects)
        present = next(alike, None)
        learn = seat.learn and self._may_learn(root)
        project = present or Project(root, seat.commons, learn)
        seat.projects = {**seat.projects, root: project}
        if present:
            project.agenda.files_changed(())  # the other editors may report no changes on disk
        else:
            self.learns[project] = learn
            project.start()
        self._settle_learning()

    def release(self, seat: Seat, root: Path) -> None:
        project = seat.projects[root]
        seat.projects = {other: it for other, it in seat.projects.items() if other != root}
        if not self.holders(project):
            del self.learns[project]
            project.close()
        for key in [key for owner, key in seat.unsaved if owner is project]:
            self.closed(seat, project, key)
        self._settle_learning()

    def holders(self, project: Project) -> list[Seat]:
        return [it for it in self.seats if it.projects.get(project.root) is project]

    def set_learn(self, seat: Seat, learn: bool) -> None:
        seat.learn = learn
        self._settle_learning()
        for project, key in seat.unsaved if self._is_shared else ():
            self._show_unsaved(project, key, otherwise=project.agenda.buffer_closed)

    def edited(self, seat: Seat, project: Project, key: str, text: str) -> None:
        seat.unsaved[project, key] = time.monotonic(), text
        if self._shows_unsaved(seat):
            project.agenda.edited(key, text)

    def saved(self, seat: Seat, project: Project, key: str) -> None:
        seat.unsaved.pop((project, key), None)
        project.agenda.saved(key)
        self._show_unsaved(project, key, otherwise=lambda _: None)

    def closed(self, seat: Seat, project: Project, key: str) -> None:
        was_shown = seat.unsaved.pop((project, key), None) and self._shows_unsaved(seat)
        if was_shown or self._unsaved_text(project, key) is None:
            self._show_unsaved(project, key, otherwise=project.agenda.buffer_closed)

    def _show_unsaved(self, project: Project, key: str, otherwise: Callable[[str], None]) -> None:
        """A project holds one text of a file. When an editor withdraws its own, another's takes the place."""
        if (text := self._unsaved_text(project, key)) is None:
            otherwise(key)
        else:
            project.agenda.edited(key, text)

    def _unsaved_text(self, project: Project, key: str) -> str | None:
        showing = (it.unsaved for it in self.seats if self._shows_unsaved(it))
        edits = [unsaved[project, key] for unsaved in showing if (project, key) in unsaved]
        return max(edits)[1] if edits else None

    def _shows_unsaved(self, seat: Seat) -> bool:
        """A shared project may start learning the moment this editor leaves, with whatever it then holds."""
        return seat.learn or not self._is_shared

    def _may_learn(self, root: Path) -> bool:
        """Not while an editor that must not be learned from can save files there."""
        barred = (other for seat in self.seats if not seat.learn for other in seat.projects)
        return not any(root.is_relative_to(other) or other.is_relative_to(root) for other in barred)

    def _settle_learning(self) -> None:
        for project, learns in self.learns.items():
            if self._may_learn(project.root) != learns:
                self.learns[project] = not learns
                project.set_learn(not learns)
        self._announce()

    def _announce(self) -> None:
        for seat in self.seats:
            seat.announce()
