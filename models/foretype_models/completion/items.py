"""Makes the list from a ranking: for each word, what an editor shows and what accepting it inserts."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from foretype_models.completion.call_brackets import Call, bracket_follows, call_of, seems_a_method
from foretype_models.completion.suggestion import Suggestion, TextEdit, with_import_edits
from foretype_models.experts.context import CompletionContext
from foretype_models.java.imports.importable import members_named
from foretype_models.java.imports.needed import import_for
from foretype_models.java.syntax.declarations import Import, Kind, Symbol
from foretype_models.java.syntax.naming import is_lambda_parameter
from foretype_models.java.types.display import detail_of
from foretype_models.java.types.resolver import OBJECT
from foretype_models.java.types.semantic_context import SemanticContext
from foretype_models.ranking.ranker import Ranking
from foretype_models.tensors.arrays import Floats
from foretype_models.text.lexer import is_name

_MOST_PRIVATE_NAMESAKES = 8


@dataclass(frozen=True)
class ListItem(Suggestion):
    """Its first edit replaces what is typed by the word, and by `()` too if it is a call."""

    word: str
    kind: Kind | Literal["keyword", "name"] = "name"  # `name` if no declaration is known
    detail: str = ""  # a variable's type, a method's signature, a type's package
    call: Call = "no"  # whether it ends with `()`, and whether the cursor belongs inside

    def without_call(self) -> "ListItem":
        first, *others = self.edits
        return replace(self, call="no", edits=(first._replace(text=first.text.removesuffix("()")), *others))


@dataclass(frozen=True)
class Completion:
    """The list for the word at [start:end]. An editor may extend an item's edit to the end of that word."""

    start: int
    end: int
    suggestions: list[ListItem]


def suggest(context: CompletionContext, ranking: Ranking, count: int) -> list[ListItem]:
    """The best `count` words that can be used here."""
    described = context.cached(_described)
    usable = (
        it for it in ranking.best_words() if it[0] in described or not _is_private_elsewhere(it[0], context)
    )
    listed = dict(islice(usable, count))
    if new := [word for word in listed if word not in described]:
        for word, roles in zip(new, _roles_of(new, context), strict=True):
            described[word] = _describe(word, roles, context)
    return [_at_cursor(described[word], probability, context) for word, probability in listed.items()]


def _at_cursor(item: ListItem, probability: float, context: CompletionContext) -> ListItem:
    edit = TextEdit(context.cursor.start, context.cursor.offset, item.word + "()" * (item.call != "no"))
    return replace(item, edits=with_import_edits(edit, item.imports, context.buffer), confidence=probability)


def _described(context: CompletionContext) -> dict[str, ListItem]:
    """The words that were listed at a place, kept for the next letter's list."""
    return {}


def _roles_of(words: list[str], context: CompletionContext) -> Floats:
    used_as = context.file_counts.roles_of(words)[1]
    if context.project:
        ids = context.project.counts.ids(words)
        used_as[ids > 0] += context.project.roles[ids[ids > 0]]
    return used_as


def needed_import(name: str, context: CompletionContext, semantics: SemanticContext) -> Import | None:
    if semantics.after_dot or semantics.place == "import" or name in semantics.names:
        return None
    if _is_being_declared(name, context, semantics):
        return None
    return import_for(name, context.scope.outline, context.query.types)


def _is_being_declared(name: str, context: CompletionContext, semantics: SemanticContext) -> bool:
    if semantics.declaring or semantics.naming:
        return True
    return not semantics.after_dot and not semantics.labelling and is_lambda_parameter(name, context.below)


def _is_private_elsewhere(word: str, context: CompletionContext) -> bool:
    """Whether a name means nothing but private nested types of other files."""
    if (
        not context.project
        or not word[0].isupper()
        or context.semantics.after_dot
        or context.file_counts.has(word)
    ):
        return False
    counts, snapshot = context.project.counts, context.query.snapshot
    number = counts.ids([word])[0]
    if number <= 0 or not 0 < counts.files_using[number] <= _MOST_PRIVATE_NAMESAKES:
        return False
    first, ending = counts.first_user[number], f".{word}"
    for user in counts.users[first : first + counts.files_using[number]].tolist():
        types = snapshot.records[counts.keys[user]].outline.types
        if not any(each.access == "private" and each.qualified_name.endswith(ending) for each in types):
            return False
    semantics = context.semantics
    return not (
        word in semantics.names or snapshot.types.named(word) or _is_being_declared(word, context, semantics)
    )


def _describe(word: str, used_as: Floats, context: CompletionContext) -> ListItem:
    semantics = context.semantics
    if not is_name(word):
        return ListItem(word, "keyword")
    if _is_being_declared(word, context, semantics):
        return ListItem(word)
    index = context.query.types
    visible, needed = semantics.names.get(word), needed_import(word, context, semantics)
    imports = (needed,) if needed else ()
    if needed and not needed.static:
        declared = index.find(needed.name) if not needed.wildcard else None
        kind = declared.kind if declared else "class"
        return ListItem(word, kind, needed.name.rpartition(".")[0], imports=imports)
    symbols: tuple[Symbol, ...] = ()
    if visible:  # a method without a type is only a guess from an import
        symbols = tuple(each for each in visible.symbols if each.kind != "method" or each.type)
    elif needed:
        symbols = tuple(each for each in members_named(needed.name, index) if each.static)
    elif semantics.after_dot and semantics.place == "code":
        symbols = members_named(f"{OBJECT.name}.{word}", index)

    source = needed.name if needed else ""
    if not symbols:
        if seems_a_method(word, used_as, semantics, imported=bool(visible or needed)):
            return ListItem(word, "method", source, call_of(word, (), context, semantics), imports=imports)
        return ListItem(word, "name", source, imports=imports)
    meant = _meant(symbols, context)
    call = call_of(word, symbols, context, semantics) if meant.kind == "method" else "no"
    detail = source or detail_of(semantics.specialised(meant) if semantics.specialised else meant)
    return ListItem(word, meant.kind, detail, call, imports=imports)


def _meant(symbols: tuple[Symbol, ...], context: CompletionContext) -> Symbol:
    """A name that a variable and a method share is the variable's, unless a bracket follows."""
    is_called = bracket_follows(context)
    return next((each for each in symbols if (each.kind == "method") == is_called), symbols[0])
