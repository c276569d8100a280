"""Whether accepting a name adds `()`, and whether the cursor belongs inside."""

import re

from foretype_models.completion.items import Call
from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.context import following_token, semantics_at
from foretype_models.languages.java.syntax.declarations import Symbol
from foretype_models.project import roles
from foretype_models.text.name_forms import ACCESSOR_PREFIXES
from foretype_models.text.tokens import is_name

_VERBS = (*ACCESSOR_PREFIXES, "to", "as", "remove", "put", "create", "find", "assert")
_VERB = re.compile(f"(?:{'|'.join(_VERBS)})[A-Z]")
_DEREFERENCED = roles.CALLED + 1  # the column that counts uses followed by `.`
_CALLS_READ = 5


def seems_a_method(word: str, context: CompletionContext, imported: bool) -> bool:
    """Judges a word with no known declaration by how it is used. `imported` means statically."""
    if not word[0].islower():
        return False
    semantics, used_as = semantics_at(context), context.file_counts.roles_of([word])[1][0]
    if context.project and (number := context.project.counts.ids([word])[0]) > 0:
        used_as = used_as + context.project.roles[number]
    if imported:  # the imports count as uses, and are no calls
        return bool(used_as[roles.CALLED] >= used_as[_DEREFERENCED])
    if uses := roles.uses_of(used_as[None])[0]:
        return bool(used_as[roles.CALLED] > 0.9 * uses)
    return semantics.after_dot and semantics.place == "code" and bool(_VERB.match(word))


def call_of(method: str, overloads: tuple[Symbol, ...], context: CompletionContext) -> Call:
    """The brackets for a method. `overloads` is empty if no declaration is known."""
    semantics = semantics_at(context)
    if (
        semantics.place not in ("code", "members")
        or context.above[-1:] in (["::"], ["new"], ["@"])
        or method in semantics.called_for
        or following_token(context) == "("
    ):
        return "no"
    if overloads:
        return "with_arguments" if any(each.parameters for each in overloads) else "empty"
    return "empty" if _is_called_empty(method, context) else "with_arguments"


def certain_brackets(token: str, context: CompletionContext) -> list[str]:
    """The brackets that must follow a name declared as a method. The network cannot know of those."""
    semantics = semantics_at(context)
    visible = semantics.names.get(token) if is_name(token) else None
    if not visible or semantics.place != "code" or semantics.declaring or token in semantics.called_for:
        return []
    if context.above[-1:] in (["::"], ["@"]) or any(symbol.kind != "method" for symbol in visible.symbols):
        return []
    takes_nothing = semantics.exhaustive and all(
        symbol.type and not symbol.parameters for symbol in visible.symbols
    )
    return ["(", ")"] if takes_nothing else ["("]


def _is_called_empty(method: str, context: CompletionContext) -> bool:
    """Whether it has been called, and never with arguments."""
    empty: list[bool] = []
    for tokens in (context.above, context.below):
        at = -1
        for _ in range(min(tokens.count(method), _CALLS_READ)):
            at = tokens.index(method, at + 1)
            if tokens[at + 1 : at + 2] == ["("]:
                empty.append(tokens[at + 2 : at + 3] == [")"])
    if context.project and all(empty):
        counts = context.project.counts
        found, depths, _, _ = counts.all_tokens.matches(counts.ids([method, "("]))
        empty += (found[depths > 1] == counts.ids([")"])[0]).tolist()
    return bool(empty) and all(empty)
