"""One workspace folder. A thread of its own keeps its knowledge up with its files and buffers."""

import logging
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.knowledge import Knowledge
from foretype_models.network.checkpoint import Checkpoint
from foretype_models.study import Study
from foretype_server.engine.project.agenda import Agenda, Round
from foretype_server.engine.project.commons import Commons
from foretype_server.engine.project.inventory import Inventory
from foretype_server.engine.project.scan import Scan, Source, Stamp, scan
from foretype_server.engine.project.spare_memory import give_back
from foretype_server.engine.project.status import Status
from foretype_server.engine.project.storage import Storage
from foretype_server.engine.project.study_table import Record
from foretype_server.engine.project.syllabus import Syllabus
from foretype_server.engine.project.tutor import Tutor

_FIRST_SHOWING_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Project:
    def __init__(self, root: Path, commons: Commons, learn: bool) -> None:
        self.root = root
        self.knowledge = Knowledge()
        self.agenda = Agenda()
        self._commons = commons
        self._storage = Storage(root, writable=learn)
        self.tutor = Tutor(commons, self._storage, self._publish_dynamic)
        self._inventory = Inventory(root, commons.studier)
        self._syllabus = Syllabus()
        self._stored: dict[str, Record] | None = None
        self._build_files: dict[str, Stamp] = {}
        self._publishing = threading.Lock()
        self._opened = False
        self._progress: float | None = None
        self._problem: str | None = None

    def start(self) -> None:
        threading.Thread(target=self._run, name="indexer", daemon=True).start()

    def status(self) -> Status:
        # Work passes from the agenda to the tutor, so reading them in this order misses none.
        agenda, tutor = self.agenda, self.tutor
        unread, indexing, waiting = agenda.save_unread, agenda.indexing, agenda.save_waiting
        indexing = indexing or self._progress is not None or (unread and not tutor.active)
        learning = (tutor.active and (unread or waiting)) or tutor.busy
        progress = self._progress if indexing else tutor.progress if learning else None
        problem = self._problem or self._inventory.problem or tutor.problem or self._storage.problem
        files = len(self.knowledge.studies)
        return Status(indexing, learning, files, tutor.tokens_learned, progress, problem)

    def set_learn(self, learn: bool) -> None:
        was_active = self.tutor.active
        self.tutor.set_learn(learn)
        if learn and not was_active:
            self._stored = None
            self.agenda.files_changed(())  # what was read meanwhile has yet to be stored

    def close(self) -> None:
        self.agenda.close()
        self.tutor.close()

    def _run(self) -> None:
        while work := self.agenda.next_round():
            self._commons.announce()
            try:
                self._do(work)
            except Exception as error:
                _log.exception("reading %s failed", self.root)
                self._problem = f"Reading {self.root} failed: {error!r}"
            self._progress = None
            self.agenda.finished(work)
            self._commons.announce()
        self._commons.announce()

    def _do(self, work: Round) -> None:
        first, self._opened = not self._opened, True
        if first:
            self.tutor.start()
            self._publish(self.knowledge.with_library(self._commons.jdk()))
            self._inventory.files = self._storage.load_records()
        if work.must_scan:
            self._read_disk(work.touched)
        if first:  # what is on the disk at the start has stood, even if it is being edited already
            self._show(self._inventory.take_changes())
            self._syllabus.revise(self.knowledge.studies, set(), set())
        if not self._problem:
            self._inventory.read_buffers(work.buffers, work.started)
        self._show(self._inventory.take_changes())
        if self.agenda.closed:
            return
        if work.must_scan and not self._problem:
            self._store()
        syllabus = self._syllabus.revise(self.knowledge.studies, *self.agenda.ages(work))
        self.tutor.assign(self._inventory.newest_first(syllabus))

    def _read_disk(self, touched: set[str]) -> None:
        started = time.thread_time()
        try:
            found, self._problem = scan(self.root), None
        except ForetypeError as error:
            found, self._problem = Scan(), str(error)
        self.agenda.scanned(time.thread_time() - started)
        self._inventory.retain(found.sources)
        unread = self._inventory.outdated(found.sources) | (touched & found.sources.keys())
        if not self.knowledge.studies:
            self._show(self._inventory.take_changes(leaving_out=unread))
        self._read_files({key: found.sources[key] for key in unread})
        if found.build_files != self._build_files:
            self._show(self._inventory.take_changes())
            self._build_files = found.build_files
            self._publish(self.knowledge.with_library(self._commons.library_of(self.root, found.build_files)))

    def _read_files(self, sources: Mapping[str, Source]) -> None:
        """Results are shown at intervals that triple, which keeps the whole linear in time."""
        started, interval, unread = time.monotonic(), _FIRST_SHOWING_SECONDS, set(sources)
        for key in self._inventory.read_files(sources):
            if self.agenda.closed:
                return
            unread.remove(key)
            if unread and time.monotonic() - started > interval:
                self._progress = 1 - len(unread) / len(sources)
                self._show(self._inventory.take_changes(leaving_out=unread))
                self._store()
                interval = 3 * (time.monotonic() - started)
            elif self._progress is not None:
                self._progress = 1 - len(unread) / len(sources)
                self._commons.announce()

    def _store(self) -> None:
        files = self._inventory.files
        if files != self._stored and self._storage.save_records(files):
            self._stored = dict(files)

    def _show(self, changes: Mapping[str, Study | None]) -> None:
        if changes:
            self._publish(self.knowledge.updated(changes))
            give_back()

    def _publish(self, knowledge: Knowledge) -> None:
        with self._publishing:  # the tutor may have published while this was built
            self.knowledge = replace(knowledge, dynamic=self.knowledge.dynamic)

    def _publish_dynamic(self, copy: Checkpoint | None) -> None:
        dynamic = self.knowledge.with_dynamic(copy).dynamic
        with self._publishing:
            self.knowledge = replace(self.knowledge, dynamic=dynamic)
