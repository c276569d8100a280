"""Answers `foretype/nextEdit` and `foretype/allEdits`."""

import re
from collections.abc import Callable

from foretype_models.completion.next_edit.offers import NextEdit
from foretype_models.completion.suggestion import TextEdit
from foretype_models.text.lines import end_of_line
from foretype_server.engine.document import Document
from foretype_server.engine.session import Session
from foretype_server.lsp.connection import Json
from foretype_server.lsp.positions import offset_of, range_of

_LINE_BREAK = re.compile(r"\r\n?|\n")


def next_edits(session: Session, give_way: Callable[[], None], params: Json, are_all_wanted: bool) -> Json:
    document = session.documents.get(params["textDocument"]["uri"])
    if document is None:
        return {"edits": []}
    found, documents = session.next_edits(
        document, offset_of(document, params["position"]), give_way, are_all_wanted
    )
    uris = {each: uri for uri, each in session.documents.items()}

    def place(key: str, start: int, end: int) -> Json:
        target = documents[key]
        uri = uris[target] if target in uris or not target.path else target.path.as_uri()
        return {"uri": uri, "range": range_of(target, start, end)}

    answer: Json = {
        "edits": [
            {**place(it.key, *it.edits[0][:2]), **_edit(documents[it.key], it, not are_all_wanted)}
            for it in found.edits
        ]
    }
    if found.progress and not are_all_wanted:
        answer["position"], answer["total"] = found.progress
    if found.unmended:
        answer["unmended"] = [place(*it) for it in found.unmended]
    return answer


def _edit(document: Document, offer: NextEdit, may_select: bool) -> Json:
    (start, end, new), *imports = offer.edits
    text = document.text
    above, below = (
        text[document.offset_at(document.position_at(start)[0], 0) : start],
        text[end : end_of_line(text, end)],
    )
    answer: Json = {
        "newText": new,
        "oldLines": _LINE_BREAK.split(above + text[start:end] + below),
        "newLines": _LINE_BREAK.split(above + new + below),
        "additionalTextEdits": [_text_edit(document, it) for it in imports],
    }
    if offer.selection and may_select:
        edited = Document(text[:start] + new, None, document.encoding)
        answer["selection"] = range_of(edited, *(start + it for it in offer.selection))
    return answer


def _text_edit(document: Document, edit: TextEdit) -> Json:
    return {"range": range_of(document, edit.start, edit.end), "newText": edit.text}
