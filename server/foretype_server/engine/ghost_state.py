"""What one editor keeps for ghost text: its share of the pretrained model, and the last text shown."""

from collections.abc import Callable
from dataclasses import replace

from foretype_models.completion.ghost.drafting import Drafting
from foretype_models.completion.ghost.history import GhostHistory
from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.experts.context import Query
from foretype_server.engine.document import Document
from foretype_server.engine.settings import Settings
from foretype_server.hosting.sharing import HostedDrafter, ModelPool
from foretype_server.hosting.status import ModelState, ModelStatus


class GhostState:
    def __init__(self, models: ModelPool, on_status_change: Callable[[], None]) -> None:
        self._models, self._on_status_change = models, on_status_change
        self._drafter: HostedDrafter | None = None  # None while the pretrained model is off
        self._drafting: Drafting | None = None
        self._document: Document | None = None  # of the history
        self._history = GhostHistory()
        self._is_reading_due = False

    @property
    def model_status(self) -> ModelStatus | None:
        """None while the pretrained model is off."""
        return self._drafter.host.status if self._drafter else None

    def configure(self, settings: Settings) -> None:
        source = settings.model if settings.ghost_text else None
        if self._drafter and self._drafter.host.source != source:
            self.leave_model()
        if source:
            self._drafter = self._drafter or self._models.join(source, self._on_status_change)
            self._drafting = self._drafting or Drafting(self._drafter)
            self._models.allow_network(self._drafter, settings.learn)

    def leave_model(self) -> None:
        if self._drafter:
            self._models.leave(self._drafter)
            self._drafter = self._drafting = None

    def forget(self) -> None:
        self.stop_drafting()
        self._document, self._history = None, GhostHistory()
        self._drafting = Drafting(self._drafter) if self._drafter else None

    def history_of(self, document: Document) -> GhostHistory:
        """A word that was drafted in one document must not reach the list of another."""
        if document is not self._document:
            self._document, self._history = document, GhostHistory()
        return self._history

    def attached_to(self, request: GhostRequest, document: Document) -> GhostRequest:
        return replace(request, drafting=self._drafting, history=self.history_of(document))

    def stop_drafting(self) -> None:
        if self._drafting:
            self._drafting.end()

    def interrupt(self) -> None:
        """Lets ghost text that waits for the model see a new message at once. Any thread may call this."""
        if drafter := self._drafter:
            drafter.interrupt()

    def plan_reading(self, is_due: bool) -> None:
        """Says whether the model is to read ahead at the cursor, once. For that it is loaded."""
        self._is_reading_due = is_due
        if is_due and self._drafter:
            self._drafter.host.wake()

    def read_ahead(self, query: Query) -> None:
        """Idle work follows every change of status, so waking the model here would undo each unloading."""
        status = self.model_status
        if self._drafting and self._is_reading_due and status and status.state is ModelState.READY:
            self._is_reading_due = False
            self._drafting.read_ahead(query)
