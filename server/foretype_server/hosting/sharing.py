"""Gives each editor a `Drafter`. Editors with the same setting share one model."""

import itertools
from collections.abc import Callable
from functools import partial

from foretype_models.pretrained.drafter import Draft, DraftRequest, TextPrompt
from foretype_server.hosting.draft import StreamedDraft
from foretype_server.hosting.host import ModelHost
from foretype_server.hosting.source import Automatic, ModelSource
from foretype_server.hosting.status import ModelState


class HostedDrafter:
    """One editor's use of a `ModelHost`."""

    def __init__(self, host: ModelHost, editor: int, announce: Callable[[], None]) -> None:
        self.host, self.announce = host, announce
        self.allows_network = False
        self._editor = editor
        self._draft: StreamedDraft | None = None

    @property
    def is_ready(self) -> bool:
        if self.host.status.state is ModelState.READY:
            return True
        self.host.wake()
        return False

    def read_ahead(self, prompt: TextPrompt) -> None:
        self.host.submit(self._editor, None if self.host.saves_power else prompt)

    def draft(self, request: DraftRequest) -> Draft:
        self._draft = draft = self.host.submit(self._editor, request)
        return draft

    def interrupt(self) -> None:
        if draft := self._draft:
            draft.interrupt()

    def cancel(self) -> None:
        self._draft = None
        self.host.submit(self._editor, None)


class ModelPool:
    """Opens and closes hosts as editors come and go. Not thread-safe."""

    def __init__(self) -> None:
        self._drafters: tuple[HostedDrafter, ...] = ()  # replaced whole, since the hosts' threads read it
        self._editors = itertools.count()

    @property
    def hosts(self) -> dict[ModelSource, ModelHost]:
        return {it.host.source: it.host for it in self._drafters}

    def join(self, source: ModelSource, announce: Callable[[], None]) -> HostedDrafter:
        """`announce` is called, from any thread, when the model's status changes."""
        host = self.hosts.get(source) or ModelHost(source, partial(self._announce, source))
        drafter = HostedDrafter(host, next(self._editors), announce)
        self._drafters += (drafter,)
        return drafter

    def allow_network(self, drafter: HostedDrafter, is_allowed: bool) -> None:
        """This binds `auto` alone. To name a model is to ask for it."""
        drafter.allows_network = is_allowed or not isinstance(drafter.host.source, Automatic)
        self._settle(drafter.host)

    def leave(self, drafter: HostedDrafter) -> None:
        drafter.cancel()
        self._drafters = tuple(it for it in self._drafters if it is not drafter)
        self._settle(drafter.host)

    def _settle(self, host: ModelHost) -> None:
        if users := [it for it in self._drafters if it.host is host]:
            host.allow_fetching(any(it.allows_network for it in users))
        else:
            host.close()

    def _announce(self, source: ModelSource) -> None:
        for drafter in self._drafters:
            if drafter.host.source == source:
                drafter.announce()
