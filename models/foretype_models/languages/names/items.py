"""Adds to a language's list the names that other files declare, where the cursor refers to one."""

from collections.abc import Iterator
from dataclasses import replace
from heapq import nsmallest
from typing import NamedTuple

from foretype_models.completion.items import Completion, ListItem
from foretype_models.completion.suggestion import TextEdit
from foretype_models.experts.context import Query
from foretype_models.languages.names.index import NameIndex
from foretype_models.languages.names.mention import Mention, mentions_before
from foretype_models.languages.names.table import CLASS, FIELD
from foretype_models.text.pieces import PIECE, pieces_of
from foretype_models.text.source_file import stem_of
from foretype_models.text.symbols import Kind
from foretype_models.text.token_buffer import TokenBuffer
from foretype_models.text.word_list import NO_MATCH, match_score

_ITEM_KINDS: dict[str, Kind] = {CLASS: "class", FIELD: "field"}
_NEAR = 100  # characters on either side, whose words a name may resemble
_LEAST_SHARE = 0.3  # of the probability, for the declared names that the language's list lacks


class _Offer(NamedTuple):
    fit: float
    key: str  # of the file that declares it


def with_declared_names(own: Completion, query: Query, buffer: TokenBuffer, count: int) -> Completion:
    for mention in mentions_before(query.text, query.offset, query.language):
        if not _is_in_comment(buffer, query.offset) and (offers := dict(_offers(mention, query))):
            return _merged(own, mention, offers, query, count)
    return own


def _is_in_comment(buffer: TokenBuffer, offset: int) -> bool:
    above = int(buffer.starts.searchsorted(offset))
    return buffer.language.is_open(buffer.text, int(buffer.ends[above - 1]) if above else 0, offset)


def _offers(mention: Mention, query: Query) -> Iterator[tuple[str, _Offer]]:
    """The names that fit what is typed, as they are spelled here."""
    typed = query.text[mention.start : mention.end]
    for name, key in _declared(mention, query):
        simple = name.rpartition(".")[2] if mention.kind == CLASS else name
        if mention.reference.is_snake_case:
            is_java = mention.kind in (CLASS, FIELD)
            name = simple = "_".join(pieces_of(simple)) if is_java else name.replace(".", "_")
        if (fit := max(match_score(typed, it) for it in {name, simple})) > NO_MATCH:
            yield name, _Offer(fit, key)


def _declared(mention: Mention, query: Query) -> Iterator[tuple[str, str]]:
    index = NameIndex.of(query.snapshot, mention.kind)
    if mention.kind != FIELD:
        return iter(index.files.get(mention.kind, {}).items())
    owners = mention.owners(index, query.key) or mention.owners_nearby(index, query.key)
    return ((name, it.key) for it in sorted(owners) for name in index.fields.get(it, ()))


def _merged(
    own: Completion, mention: Mention, offers: dict[str, _Offer], query: Query, count: int
) -> Completion:
    """The ranker keeps its say on the words that it knows. The other names share what it leaves."""
    text, start, end = query.text, mention.start, mention.end
    ranked = own.suggestions if own.start == start else []
    known = [it for it in ranked if it.word in offers or not mention.reference.is_certain]
    near = {
        *map(str.lower, PIECE.findall(f"{stem_of(query.key)} {text[max(start - _NEAR, 0) : end + _NEAR]}"))
    }

    def order(name: str) -> tuple[float, float, str]:
        pieces = pieces_of(name)
        return -offers[name].fit, -sum(it in near for it in pieces) / len(pieces), name

    names = nsmallest(count, offers.keys() - {it.word for it in known}, key=order)
    left = max(1 - sum(it.confidence for it in known), _LEAST_SHARE)
    whole = sum(1 / rank for rank in range(1, len(names) + 1))
    added = [
        ListItem(
            name,
            _ITEM_KINDS.get(mention.kind, "name"),
            offers[name].key.rpartition("/")[2],
            edits=(TextEdit(start, end, name),),
            confidence=left / whole / rank,
        )
        for rank, name in enumerate(names, 1)
    ]
    items = [
        *sorted([*known, *added], key=lambda it: -it.confidence),
        *(it for it in ranked if it not in known),
    ]
    is_whole = own.whole_word or text[start:end] in offers
    return replace(
        own,
        start=start,
        end=max(own.end, end),
        suggestions=items[:count],
        whole_word=is_whole,
        crosses_languages=mention.reference.is_certain,
    )
