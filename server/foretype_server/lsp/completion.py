"""Answers requests for the list and for ghost text."""

from lsprotocol.types import CompletionItemKind, CompletionTriggerKind, InlineCompletionTriggerKind

from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.completion.items import Completion
from foretype_server.engine.document import Document
from foretype_server.engine.session import Session
from foretype_server.lsp.acceptance import AcceptanceTracker
from foretype_server.lsp.capabilities import ClientCapabilities
from foretype_server.lsp.connection import Connection, Json
from foretype_server.lsp.imports import import_command
from foretype_server.lsp.items import completion_item
from foretype_server.lsp.positions import offset_of, range_of


class Completions:
    def __init__(
        self,
        session: Session,
        capabilities: ClientCapabilities,
        offers: AcceptanceTracker | None,
        connection: Connection,
    ) -> None:
        self._connection = connection
        self._session = session
        self._capabilities = capabilities
        self._offers = offers
        self._not_continued: set[str] = set()  # texts of the last list's items, as an editor reports them

    def complete(self, params: Json) -> Json:
        document = self._session.documents.get(params["textDocument"]["uri"])
        if document is None:
            return {"isIncomplete": False, "items": []}
        offset = offset_of(document, params["position"])
        if _is_spurious_trigger(params, document.text, offset):
            return {"isIncomplete": False, "items": []}
        completion = self._session.complete(document, offset)
        # Ghost text would go on after a call's `)`, as if it had no arguments. And of two items that differ
        # only in their import, it could not tell which is selected.
        texts = [it.edits[0].text for it in completion.suggestions]
        self._not_continued = {
            text
            for text, it in zip(texts, completion.suggestions, strict=True)
            if it.call == "with_arguments" or texts.count(text) > 1
        }
        items = self._items(document, offset, completion)
        if self._offers and items:
            command = self._offers.of_list(document, completion.start)
            items = [{**item, "command": command} for item in items]
        is_whole_word = completion.whole_word or any(
            it.word == document.text[completion.start : offset] for it in completion.suggestions
        )
        is_companion = self._session.is_companion(document)
        # Without a binder nothing tells whether a word is finished, so Enter must never replace one.
        is_whole_word |= document.language.is_plain and not is_companion
        # Incomplete, so that the editor asks again at each key instead of filtering and sorting these.
        return {
            "isIncomplete": True,
            "items": items,
            "declaring": completion.declaring and offset > completion.start,
            # Enter is not Foretype's concern in a list that is all another server's.
            "wholeWord": is_whole_word and (bool(items) or not is_companion),
        }

    def complete_inline(self, params: Json) -> list[Json]:
        document = self._session.documents.get(params["textDocument"]["uri"])
        context = params.get("context") or {}
        selection = context.get("selectedCompletionInfo")
        selected = selection["text"] if selection else ""
        if document is None or selected in self._not_continued:
            return []
        request = GhostRequest(
            selected=selected,
            is_invoked=context.get("triggerKind") == InlineCompletionTriggerKind.Invoked,
            was_last_read=context.get("lastWasRead") is not False,
            give_way=self._connection.give_way,
            while_waiting=self._connection.give_way_to_all,
        )
        ghost = self._session.inline_completion(document, offset_of(document, params["position"]), request)
        if ghost is None:
            return []
        edit = ghost.edits[0]
        if selection:  # VS Code shows only what extends both the selected item's text and its range
            start, end = (offset_of(document, selection["range"][edge]) for edge in ("start", "end"))
            if edit.start != start or edit.end < end or edit.text == selected:
                return []
        item: Json = {"insertText": edit.text, "range": range_of(document, edit.start, edit.end)}
        if ghost.imports and self._capabilities.applies_edits:
            item["command"] = import_command(params["textDocument"]["uri"], ghost.imports)
        if self._offers:
            item["command"] = self._offers.of_ghost(document, edit, item.get("command"))
        return [item]

    def _items(self, document: Document, offset: int, completion: Completion) -> list[Json]:
        start, end = completion.start, completion.end
        span = {"range": range_of(document, start, offset)}
        if self._capabilities.insert_replace:
            span = {"insert": span["range"], "replace": range_of(document, start, end)}
        # Not as in `String::trim`. A call without `()` has them already, or the user wants none.
        is_call = document.text.startswith("(", end) or not self._session.settings.insert_parentheses
        items = []
        for rank, suggestion in enumerate(completion.suggestions):
            item = completion_item(suggestion, rank, document.text[start:offset], span, self._capabilities)
            if suggestion.kind == "method" and "(" not in suggestion.edits[0].text and not is_call:
                item["kind"] = CompletionItemKind.Reference  # blink.cmp would add `()` to a Method
            if others := suggestion.edits[1:]:
                item["additionalTextEdits"] = [
                    {"range": range_of(document, it.start, it.end), "newText": it.text} for it in others
                ]
            items.append(item)
        return items


def _is_spurious_trigger(params: Json, text: str, offset: int) -> bool:
    """Whether a lone `:`, `#` or `{`, or the dots of varargs asked for a list, which would take Enter."""
    if (params.get("context") or {}).get("triggerKind") != CompletionTriggerKind.TriggerCharacter:
        return False
    if text.endswith("{", 0, offset):
        return not text.endswith(("${", "#{", "*{"), 0, offset)
    if text.endswith("#", 0, offset):  # only in a doc comment's link does it lead to a name
        return "@" not in text[text.rfind("\n", 0, offset) + 1 : offset]
    return text.endswith((":", ".."), 0, offset) and not text.endswith("::", 0, offset)
