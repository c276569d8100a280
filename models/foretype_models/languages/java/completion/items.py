"""Makes Java's list from a ranking: each word with its declaration, its brackets and its import."""

import re
from dataclasses import replace

from foretype_models.completion.items import Completion, ListItem, ListMaker
from foretype_models.completion.suggestion import TextEdit
from foretype_models.experts.context import CompletionContext, Query
from foretype_models.languages.java.completion.call_brackets import call_of, seems_a_method
from foretype_models.languages.java.completion.doc_comments import complete_doc_comment
from foretype_models.languages.java.completion.selection import Selected, select
from foretype_models.languages.java.context import following_token, rules_at, semantics_at
from foretype_models.languages.java.imports.edits import with_import_edits
from foretype_models.languages.java.rules.meaning import Meaning, MethodStub
from foretype_models.languages.java.types.display import detail_of
from foretype_models.ranking.ranker import Ranking
from foretype_models.ranking.session import DocumentSession
from foretype_models.text.lines import newline_of
from foretype_models.text.tokens import is_name

_FIRST_INDENT = re.compile(r"\{[ \t]*+[\r\n]++(?P<unit>[ \t]+)")


class JavaListMaker(ListMaker):
    def complete(self, session: DocumentSession, query: Query, count: int) -> Completion:
        context = session.locate(query)
        if context is None:
            return complete_doc_comment(session, query, count)
        return suggest(context, session.ranker.rank_for_list(context), count)


def suggest(context: CompletionContext, ranking: Ranking | None, count: int) -> Completion:
    """The best `count` items that can be used here."""
    items = [_item(each, context) for each in select(context, ranking, count)]
    declaring = rules_at(context).is_new_name(context.typed or "x")
    whole_word = bool(context.typed) and (declaring or _is_whole_word(context, ranking))
    return Completion(context.cursor.start, context.cursor.end, items, declaring, whole_word)


def _is_whole_word(context: CompletionContext, ranking: Ranking | None) -> bool:
    """Whether what is typed is a keyword, a name in use or a common name, and is plausible here."""
    word, semantics = context.typed, semantics_at(context)
    if semantics.after_dot and semantics.exhaustive:
        return word in semantics.names or word in ("class", "this", "super", "new")
    if not is_name(word) or context.file_counts.has(word) or word in semantics.names:
        return True
    is_known = context.is_in_use(word) or bool(ranking and word in ranking.words)
    # A type may yet be imported, whereas `ret` with no such variable is the start of `return`.
    return is_known and (word[0].isupper() or bool(rules_at(context).meanings(word)))


def _item(selected: Selected, context: CompletionContext) -> ListItem:
    word, meaning, probability = selected
    if meaning.stub:
        return _override(selected, meaning.stub, context)
    described, key = context.cached(_described), (word, meaning.text, meaning.source)
    if key not in described:
        described[key] = _describe(word, meaning, context)
    item, text = described[key]
    imports = (meaning.needs_import,) if meaning.needs_import else ()
    edit = TextEdit(context.cursor.start, context.cursor.offset, text + "()" * (item.call != "no"))
    edits = with_import_edits(edit, imports, context.buffer)
    return replace(item, edits=edits, imports=imports, confidence=probability)


def _override(selected: Selected, stub: MethodStub, context: CompletionContext) -> ListItem:
    """An overriding method's signature and body, laid out as the file is."""
    text, (word, meaning, probability) = context.query.text, selected
    start, newline = context.cursor.start, newline_of(text)
    line = text[max(text.rfind("\n", 0, start), text.rfind("\r", 0, start)) + 1 : start]
    indent = newline + line[: len(line) - len(line.lstrip())]
    unit = found["unit"] if (found := _FIRST_INDENT.search(text)) else "    "
    head = f"{indent.join(stub.header)} {{{indent}{unit}"
    edit = TextEdit(start, context.cursor.offset, f"{head}{stub.body}{indent}}}")
    return ListItem(
        *(word, "method", detail_of(meaning.symbols[0]), "no", meaning.is_deprecated, len(head)),
        edits=with_import_edits(edit, stub.imports, context.buffer),
        imports=stub.imports,
        confidence=probability,
    )


def _described(context: CompletionContext) -> dict[tuple[str, str, str], tuple[ListItem, str]]:
    """The items that were listed at a place, kept for the next letter's list."""
    return {}


def _describe(word: str, meaning: Meaning, context: CompletionContext) -> tuple[ListItem, str]:
    """An item, and the text that it inserts before any `()`."""
    semantics, rules, text = semantics_at(context), rules_at(context), meaning.text
    if not is_name(word) or rules.is_new_name(word):
        return ListItem(word, "name" if is_name(word) else "keyword"), text
    # A method without a type is only a guess, from an import or from a call.
    symbols = tuple(each for each in meaning.symbols if each.kind != "method" or each.type)
    if not symbols:
        imported = not semantics.after_dot and bool(meaning.symbols or meaning.needs_import)
        if seems_a_method(word, context, imported):
            return ListItem(word, "method", meaning.source, call_of(word, (), context)), text
        return ListItem(word, "name", meaning.source), text
    # A name that a variable and a method share is the variable's, unless a bracket follows.
    is_called = following_token(context) == "("
    meant = next((each for each in symbols if (each.kind == "method") == is_called), symbols[0])
    call = call_of(word, symbols, context) if meant.kind == "method" else "no"
    if constructor := rules.constructor_call(meaning):
        text += "<>" * constructor.is_generic
        call = "no" if is_called else "with_arguments" if constructor.has_parameters else "empty"
    detail = meaning.source or detail_of(semantics.specialised(meant) if semantics.specialised else meant)
    return ListItem(word, meant.kind, detail, call, meaning.is_deprecated), text
