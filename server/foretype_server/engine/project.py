"""One workspace folder, and the thread that keeps its snapshot up with its files and buffers."""

import logging
import threading
import time
from collections.abc import Collection, Mapping
from pathlib import Path

from foretype_models.errors import ForetypeError
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.language import Language
from foretype_server.engine.publisher import SnapshotPublisher
from foretype_server.engine.resources import SharedResources
from foretype_server.engine.status import Status
from foretype_server.indexing.builds.build import Build, is_build_file
from foretype_server.indexing.builds.report import BuildReport
from foretype_server.indexing.file_index import FileIndex
from foretype_server.indexing.plain_index import PlainIndex, is_plain
from foretype_server.indexing.record_table import IndexEntry
from foretype_server.indexing.scan import Scan, ScannedFile, scan
from foretype_server.indexing.scheduler import IndexingRound, IndexScheduler
from foretype_server.indexing.storage import Storage
from foretype_server.learning.project_copy import ProjectCopy
from foretype_server.learning.scheduler import FineTuneScheduler
from foretype_server.learning.training_set import TrainingSet

_FIRST_SNAPSHOT_SECONDS = 1.0

_log = logging.getLogger(__name__)


class Project:
    def __init__(
        self, root: Path, resources: SharedResources, learn: bool, languages: Collection[Language]
    ) -> None:
        self.root = root
        self._publisher = SnapshotPublisher()
        self.scheduler = IndexScheduler()
        self._resources = resources
        self._storage = Storage(root, writable=learn)
        self._copy = ProjectCopy(resources.predictor.weights, self._storage, self._publisher.publish_dynamic)
        self.fine_tuning = FineTuneScheduler(
            resources.job_runner, self._storage, self._copy, resources.announce
        )
        self._index = FileIndex(root, resources.indexer)
        self._plain = PlainIndex(root, resources.indexer, languages)
        self._training_set = TrainingSet()
        self._settled: dict[str, FileRecord] = {}  # the most recently changed first
        self._stored: dict[str, IndexEntry] | None = None
        self._keys: set[str] | None = None  # of the files on disk, when `similar`'s cache was last seen to
        self._build: Build | None = None
        self._report: BuildReport | None = None
        self._opened = False
        self._scan_seconds = 0.0
        self._progress: float | None = None
        self._problem: str | None = None  # why the folder is not read
        self._scan_problem: str | None = None  # why a part of it is not

    @property
    def snapshot(self) -> ProjectSnapshot:
        return self._publisher.snapshot

    def start(self) -> None:
        threading.Thread(target=self._run, name="indexer", daemon=True).start()

    def status(self) -> Status:
        # Work passes from indexing to fine-tuning, so reading them in this order misses none.
        scheduler, fine_tuning = self.scheduler, self.fine_tuning
        unread, indexing, waiting = scheduler.save_unread, scheduler.indexing, scheduler.save_waiting
        indexing = indexing or self._progress is not None or (unread and not fine_tuning.active)
        learning = (fine_tuning.active and (unread or waiting)) or fine_tuning.busy
        progress = self._progress if indexing else fine_tuning.progress if learning else None
        problem = (
            self._problem
            or self._index.problem
            or self._scan_problem
            or fine_tuning.problem
            or self._storage.problem
            or self._plain.problem
        )
        java, plain = len(self.snapshot.records), len(self.snapshot.plain.records)
        report = self._report if java or not plain else None
        return Status(indexing, learning, java, self._copy.tokens_learned, progress, problem, report, plain)

    def set_learn(self, learn: bool) -> None:
        was_active = self.fine_tuning.active
        self.fine_tuning.set_learn(learn)
        if learn and not was_active:
            self._stored = self._keys = None
            self.scheduler.files_changed(())  # what was read meanwhile has yet to be stored

    def set_languages(self, languages: Collection[Language]) -> None:
        if languages != self._plain.languages:
            self._plain.languages = languages
            self.scheduler.files_changed(())

    def close(self) -> None:
        self.scheduler.close()
        self.fine_tuning.close()

    def _run(self) -> None:
        while work := self.scheduler.next_round():
            self._resources.announce()
            try:
                self._run_round(work)
            except Exception as error:
                _log.exception("reading %s failed", self.root)
                self._problem = f"Reading {self.root} failed: {error!r}"
            self._progress = None
            self.scheduler.finished(work)
            self._resources.announce()
        self._resources.announce()

    def _run_round(self, work: IndexingRound) -> None:
        first, self._opened = not self._opened, True
        if first:
            self.fine_tuning.start()
            self._publisher.publish(self._resources.jdk.applied_to(self.snapshot))
            for key, entry in self._storage.load_entries().items():
                (self._plain if is_plain(key) else self._index).files[key] = entry
        build, found = None if work.must_scan else self._build, None
        others = {
            it for it in work.touched if it in self._plain.files and not is_build_file(it.rpartition("/")[2])
        }
        if not build or (saved := self._index.known_sources(work.touched - others, build)) is None:
            found = self._read_disk(work)
        else:
            self._read_files(saved, work)
        if first:  # what is on the disk at the start is stable, even if it is being edited already
            self._publisher.apply(self._index.take_changes())
            self._training_set.revise(self.snapshot.records, set(), set())
        if not self._problem:
            self._index.read_buffers(
                {k: it for k, it in work.buffers.items() if not is_plain(k)}, work.started
            )
        self._publisher.apply(self._index.take_changes())
        if self.scheduler.closed or self._problem:
            return
        if work.must_scan or work.touched:
            self._store()
            self._drop_lost_methods()
        settled, drafts = self._training_set.revise(self.snapshot.records, *self.scheduler.fresh_edits(work))
        if settled != self._settled:
            self._settled = self._index.newest_first(settled)
        self.fine_tuning.submit(self._settled, drafts)
        self._read_plain(found, work)

    def _read_plain(self, found: Scan | None, work: IndexingRound) -> None:
        """Comes last in a round, so that Java waits for none of it."""
        started = time.thread_time()
        keys = self._plain.follow(found, work.touched, work.edited)
        if found:
            self.scheduler.scanned(self._scan_seconds + time.thread_time() - started)
        if any(self.scheduler.closed for _ in keys):
            return
        self._plain.read_buffers({k: it for k, it in work.buffers.items() if is_plain(k)}, work.started)
        self._publisher.apply(self._plain.take_changes())
        if found or work.touched:
            self._store()

    def _read_disk(self, work: IndexingRound) -> Scan:
        started = time.thread_time()
        try:
            found, self._problem = scan(self.root), None
        except ForetypeError as error:
            found, self._problem = Scan(), str(error)
        build = self._build if self._build and not self._build.is_outdated(found.build_files) else None
        self._scan_seconds = time.thread_time() - started
        self.scheduler.scanned(self._scan_seconds)
        build = build or Build(self.root, found.build_files)
        found.follow_encodings(build)
        self._report = None if self._problem else build.report(found.sources)
        self._index.retain(found.sources)
        self._index.link_targets, self._scan_problem = found.link_targets, found.problem
        unread = self._index.outdated(found.sources) | (work.touched & found.sources.keys())
        if not self.snapshot.records:
            self._publisher.apply(self._index.take_changes(leaving_out=unread))
        self._read_files({key: found.sources[key] for key in unread}, work)
        if build is not self._build:
            self._publisher.apply(self._index.take_changes())
            self._publisher.publish(build.applied_to(self.snapshot))
            self._build = build
        return found

    def _read_files(self, sources: Mapping[str, ScannedFile], work: IndexingRound) -> None:
        """Reads files, and publishes what it has at intervals that triple, which keeps the time linear."""
        started, interval, unread = time.monotonic(), _FIRST_SNAPSHOT_SECONDS, set(sources)
        for key in self._index.read_files(sources, work.edited):
            if self.scheduler.closed:
                return
            unread.remove(key)
            # A late one would still be in memory while the whole is counted.
            if len(unread) > len(sources) / 2 and time.monotonic() - started > interval:
                self._progress = 1 - len(unread) / len(sources)
                self._publisher.apply(self._index.take_changes(leaving_out=unread))
                self._store()
                interval = 3 * (time.monotonic() - started)
            elif self._progress is not None:
                self._progress = 1 - len(unread) / len(sources)
                self._resources.announce()

    def _store(self) -> None:
        if (entries := self._index.files | self._plain.files) != self._stored:
            self._stored = entries
            self._storage.save_entries(self._stored)

    def _drop_lost_methods(self) -> None:
        earlier, self._keys = self._keys, set(self._index.files)
        if earlier is None or earlier - self._index.files.keys():
            self._storage.drop_lost_methods(self._index.files)
