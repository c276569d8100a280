"""Finds code in the project's other files that is like the open file's, and writes it out again."""

from foretype_models.experts.context import Query
from foretype_models.project.project_view import ProjectView
from foretype_models.project.record import FileRecord
from foretype_models.project.retrieval import RetrievedChunk, similar_chunks, similar_files
from foretype_models.text.spacing import NEW_LINE, SPACE
from foretype_models.text.tokens import CHARACTER, NUMBER, STRAY, STRING, is_name

_CHUNKS, _CHUNK_TOKENS, _LONGEST_LINE = 2, 64, 24
_SPELLINGS = {STRING: '"..."', CHARACTER: "'c'", NUMBER: "2", STRAY: ""}


def like_chunks(query: Query, text: str) -> list[RetrievedChunk]:
    """The chunks that are most like the end of `text`, the best last."""
    counts = query.snapshot.counts
    # The record of a plain file has lost its values and its indentation, so it makes no example.
    if query.language.is_plain or counts.keys in ([], [query.key]):
        return []
    view, tokens = ProjectView(counts, query.key), query.language.lex(text)
    view.weigh_files(frozenset(filter(is_name, tokens)))
    return similar_chunks(counts, similar_files(view), tokens, _CHUNK_TOKENS)[:_CHUNKS][::-1]


def chunk_text(record: FileRecord, start: int) -> str:
    """In whole lines. A record holds no literal or comment, so neither can come from another file."""
    tokens, gaps, end = record.tokens(), record.gaps.tolist(), start + _CHUNK_TOKENS
    start = next(
        (at for at in range(start, max(start - _LONGEST_LINE, -1), -1) if gaps[at] == NEW_LINE), start
    )
    ends = range(end, min(end + _LONGEST_LINE, len(tokens)))
    end = next((at for at in ends if gaps[at] == NEW_LINE), end)
    depth, text = tokens[:start].count("{") - tokens[:start].count("}"), ""
    for token, gap in zip(tokens[start:end], gaps[start:end], strict=True):
        depth -= token == "}"
        text += "\n" + "  " * min(depth, 8) if gap == NEW_LINE else " " * (gap == SPACE)
        text += _SPELLINGS.get(token, token)
        depth += token == "{"
    return text.strip("\n") + "\n"
