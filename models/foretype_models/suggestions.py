"""The ranked list, with what an editor shows and does for each word."""

from dataclasses import dataclass
from typing import Literal

from foretype_models.arrays import Floats
from foretype_models.context import Site
from foretype_models.counts import roles
from foretype_models.java.declarations import Import, Kind, Symbol, TypeRef
from foretype_models.java.imports import import_for
from foretype_models.java.situation import Situation
from foretype_models.lexer import is_name, is_word
from foretype_models.mixer.evidence import Evidence, Experts
from foretype_models.word_list import HUMPS

Call = Literal["no", "empty", "with_arguments"]


@dataclass(frozen=True)
class Suggestion:
    word: str
    probability: float
    kind: Kind | Literal["keyword", "name"] = "name"  # `name` if no declaration is known
    detail: str = ""  # a variable's type, a method's signature, a type's package
    call: Call = "no"  # whether accepting should add `()`, and whether the cursor belongs inside
    needs_import: Import | None = None


@dataclass(frozen=True)
class Completion:
    """A suggestion is inserted over text[start:offset], or replaces the whole word, text[start:end]."""

    start: int
    end: int
    suggestions: list[Suggestion]


def suggest(
    site: Site, experts: Experts, evidence: Evidence, chances: Floats, count: int
) -> list[Suggestion]:
    """Words that start with what is typed come first, then those that fit by their humps."""
    rows = [row for row, word in enumerate(evidence.words) if is_word(word)]
    order = list(zip((evidence.affinities <= HUMPS).tolist(), (-chances).tolist(), strict=True))
    rows = sorted(rows, key=order.__getitem__)[:count]
    if not rows:
        return []
    words = [evidence.words[row] for row in rows]
    used_as = experts.file.roles_of(words)[1]
    if site.project:
        ids = site.project.counts.ids(words)
        used_as[ids > 0] += site.project.roles[ids[ids > 0]]
    mostly_called = used_as[:, roles.CALLED] > 0.9 * roles.uses_of(used_as)
    return [
        _describe(word, float(chances[row]), bool(called), site, experts)
        for word, row, called in zip(words, rows, mostly_called, strict=True)
    ]


def needed_import(name: str, site: Site, situation: Situation) -> Import | None:
    if situation.after_dot or situation.declaring or situation.place == "import" or name in situation.names:
        return None
    return import_for(name, site.scope.outline, site.query.knowledge.types)


def _describe(word: str, chance: float, mostly_called: bool, site: Site, experts: Experts) -> Suggestion:
    if not is_name(word):
        return Suggestion(word, chance, "keyword")
    situation, previous = experts.situation, experts.above[-1] if experts.above else ""
    if situation.declaring or previous in ("class", "interface", "enum", "record"):
        return Suggestion(word, chance)
    may_call = (
        situation.place in ("code", "members")
        and previous not in ("::", "new", "@")
        and site.below[:1] != ["("]
        and word not in situation.called_for
    )
    if visible := situation.names.get(word):
        symbol = visible.symbols[0]
        methods = [other for other in visible.symbols if other.kind == "method"]
        if symbol.kind == "method":
            call: Call = "with_arguments" if any(method.parameters for method in methods) else "empty"
            return Suggestion(word, chance, "method", _signature(symbol), call if may_call else "no")
        detail = _written(symbol.type) if symbol.type else ""
        return Suggestion(word, chance, symbol.kind, detail)
    needed = needed_import(word, site, situation)
    if needed and not needed.static:
        declared = site.query.knowledge.types.find(needed.name) if not needed.wildcard else None
        kind = declared.kind if declared else "class"
        return Suggestion(word, chance, kind, needed.name.rpartition(".")[0], needs_import=needed)
    if mostly_called and word[0].islower():
        call = (
            "with_arguments" if may_call and _takes_arguments(word, site) else "empty" if may_call else "no"
        )
        return Suggestion(word, chance, "method", needed.name if needed else "", call, needed)
    return Suggestion(word, chance, "name", needed.name if needed else "", needs_import=needed)


def _takes_arguments(method: str, site: Site) -> bool:
    """Whether some call of a method with no known declaration has passed any."""
    for tokens in (site.above, site.below):
        at = -1
        for _ in range(min(tokens.count(method), 5)):
            at = tokens.index(method, at + 1)
            if tokens[at + 1 : at + 2] == ["("] and tokens[at + 2 : at + 3] != [")"]:
                return True
    if not site.project:
        return False
    counts = site.project.counts
    closer = counts.ids([")"])[0]
    found, depths, _, _ = counts.all_tokens.matches(counts.ids([method, "("]))
    return bool((found[depths > 1] != closer).any())


def _signature(method: Symbol) -> str:
    parameters = [f"{_written(one.type)} {one.name}".strip() for one in method.parameters]
    if method.varargs and parameters:
        parameters[-1] = "...".join(parameters[-1].rsplit("[]", 1))
    return (
        f"({', '.join(parameters)}): {_written(method.type)}" if method.type else f"({', '.join(parameters)})"
    )


def _written(reference: TypeRef) -> str:
    arguments = f"<{', '.join(map(_written, reference.arguments))}>" if reference.arguments else ""
    return reference.name.rpartition(".")[2] + arguments + "[]" * reference.dimensions
