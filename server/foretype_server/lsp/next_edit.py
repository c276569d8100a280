"""Answers `foretype/nextEdit`."""

from foretype_models.completion.suggestion import TextEdit
from foretype_models.text.lexer import end_of_line
from foretype_server.engine.document import Document
from foretype_server.engine.session import Session
from foretype_server.lsp.connection import Json
from foretype_server.lsp.positions import offset_of, range_of


def next_edit(session: Session, params: Json) -> Json:
    document = session.documents.get(params["textDocument"]["uri"])
    found = session.next_edit(document, offset_of(document, params["position"])) if document else None
    if found is None:
        return {"edits": []}
    target, suggestion = found
    edit, *imports = suggestion.edits
    uris = [uri for uri, each in session.documents.items() if each is target]
    first_line = target.offset_at(target.position_at(edit.start)[0], 0)
    lines = target.text[first_line : end_of_line(target.text, edit.end)]
    answer = {
        "uri": uris[0] if uris or not target.path else target.path.as_uri(),
        **_text_edit(target, edit),
        "oldLines": lines.replace("\r\n", "\n").replace("\r", "\n").split("\n"),
        "additionalTextEdits": [_text_edit(target, it) for it in imports],
    }
    return {"edits": [answer]}


def _text_edit(document: Document, edit: TextEdit) -> Json:
    return {"range": range_of(document, edit.start, edit.end), "newText": edit.text}
