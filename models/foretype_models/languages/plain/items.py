"""Makes the list for a plain file: the likeliest names in use, as they are."""

from itertools import islice

from foretype_models.completion.items import Completion, ListItem, ListMaker
from foretype_models.completion.suggestion import TextEdit
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.languages.plain.place import region_at, syntax_of
from foretype_models.languages.plain.syntax import Region
from foretype_models.ranking.session import DocumentSession


class PlainListMaker(ListMaker):
    def complete(self, session: DocumentSession, query: Query, count: int) -> Completion:
        context = session.locate(query)
        if context is None or _is_prose(context):
            return Completion(query.offset, query.offset, [])
        ranking, cursor, typed = session.ranker.rank(context), context.cursor, context.typed
        offered = (
            ListItem(word, edits=(TextEdit(cursor.start, cursor.offset, word),), confidence=probability)
            for word, probability in (ranking.best_words() if ranking else ())
            if word != typed and word.isidentifier() and _exists(word, context)
        )
        is_whole = _exists(typed, context) if typed else not query.text.endswith(".", 0, cursor.start)
        is_value = context.cached(region_at) in (Region.STRING, Region.VALUE)
        return Completion(
            cursor.start, cursor.end, [*islice(offered, count)], whole_word=is_whole or is_value
        )


def _exists(word: str, context: CompletionContext) -> bool:
    return context.is_in_use(word) or bool(context.query.snapshot.counts.ids([word])[0] > 0)


def _is_prose(context: CompletionContext) -> bool:
    syntax, region = syntax_of(context), context.cached(region_at)
    return region is Region.COMMENT or bool(syntax and syntax.has_prose and region is Region.VALUE)
