"""Completions at one place in a file on disk, with what is stored of its project. Nothing is written."""

from pathlib import Path

from foretype_models.completion.items import ListItem
from foretype_models.errors import ForetypeError
from foretype_models.experts.context import Query
from foretype_models.languages.names.mention import mentions_before
from foretype_models.network.checkpoint import SHIPPED_ATTENTIVE
from foretype_models.predictor import Predictor
from foretype_models.project.indexer import Indexer
from foretype_models.text.source_file import MAX_SOURCE_BYTES, decode
from foretype_server.engine.document import Document
from foretype_server.engine.settings import Settings
from foretype_server.engine.stored_state import stored_snapshot
from foretype_server.indexing.builds.build import declared_encoding
from foretype_server.indexing.paths import is_secret
from foretype_server.indexing.reading import language_of_record


def complete_file(file: Path, line: int, column: int, settings: Settings) -> list[ListItem] | None:
    """Returns the list, or None in a comment or a plain literal. `line` and `column` count from 1."""
    if is_secret(file):
        raise ForetypeError(f"{file} may hold secrets, so it is not read")
    document = Document(read_file(file), file)
    offset = offset_in(document, file, line, column)
    predictor = Predictor(settings.checkpoint or SHIPPED_ATTENTIVE)
    session = predictor.open(document.language)
    session.buffer.update_around(document.text, offset)
    is_code = session.buffer.cursor(offset) is not None
    if not (is_code or any(mentions_before(document.text, offset, document.language))):
        return None
    key, snapshot = stored_snapshot(file.absolute(), predictor.weights)
    query = Query(document.text, offset, key, snapshot, settings.dynamic_weight, language=document.language)
    predictor.catch_up(session, query)
    return predictor.complete(session, query, settings.top_k).suggestions


def read_file(file: Path) -> str:
    try:
        with file.open("rb") as stream:
            data = stream.read(MAX_SOURCE_BYTES + 1)
    except OSError as error:
        raise ForetypeError(f"{file}: {error.strerror}") from error
    if len(data) > MAX_SOURCE_BYTES:
        raise ForetypeError(f"{file} is over the limit of {MAX_SOURCE_BYTES / 1e6:g} MB")
    text = data.decode() if data.isascii() else decode(data, declared_encoding(file))
    if problem := language_of_record(file.name).service(Indexer).encoding_problem(text):
        raise ForetypeError(f"{file} {problem}")
    return text


def offset_in(document: Document, file: Path, line: int, column: int) -> int:
    offset = document.offset_at(line - 1, column - 1)
    nearest_line, nearest_column = (count + 1 for count in document.position_at(offset))
    if nearest_line != line:
        raise ForetypeError(f"{file} has no line {line}: it ends on line {nearest_line}")
    if nearest_column != column:
        raise ForetypeError(f"{file} has no column {column} on line {line}: the last is {nearest_column}")
    return offset
