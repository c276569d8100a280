"""Makes the list inside a doc comment: tags, parameter names and link targets."""

from dataclasses import replace

from foretype_models.completion.items import Completion, ListItem
from foretype_models.completion.suggestion import TextEdit
from foretype_models.experts.context import Query
from foretype_models.languages.java.context import rules_at
from foretype_models.languages.java.imports.edits import with_import_edits
from foretype_models.languages.java.syntax.doc_comments import doc_cursor
from foretype_models.languages.java.types.display import detail_of
from foretype_models.ranking.session import DocumentSession


def complete_doc_comment(session: DocumentSession, query: Query, count: int) -> Completion:
    """Empty in any other comment, in a literal, and in a doc comment's prose."""
    buffer = session.buffer
    above = int(buffer.starts.searchsorted(query.offset))
    cursor = doc_cursor(query.text, int(buffer.ends[above - 1]) if above else 0, query.offset)
    context = session.locate(replace(query, offset=cursor.comment.start)) if cursor else None
    if not cursor or not context:
        return Completion(query.offset, query.offset, [])
    items = []
    for word, meaning in rules_at(context).in_doc_comment(
        cursor, query.text[cursor.start : query.offset], count
    ):
        symbol = next(iter(meaning.symbols), None)
        imports = (meaning.needs_import,) if meaning.needs_import else ()
        items.append(
            ListItem(
                word,
                symbol.kind if symbol else "keyword" if cursor.slot.endswith("tag") else "name",
                meaning.source or (detail_of(symbol) if symbol else ""),
                deprecated=meaning.is_deprecated,
                edits=with_import_edits(TextEdit(cursor.start, query.offset, meaning.text), imports, buffer),
                imports=imports,
            )
        )
    return Completion(cursor.start, cursor.end, items)
