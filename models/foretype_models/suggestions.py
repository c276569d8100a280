"""The ranked list, with what an editor shows and does for each word."""

from dataclasses import dataclass, replace
from itertools import islice
from typing import Literal

from foretype_models.arrays import Floats
from foretype_models.call_brackets import Call, bracket_follows, call_of, seems_a_method
from foretype_models.context import Site
from foretype_models.java.declarations import Import, Kind, Symbol
from foretype_models.java.display import detail_of
from foretype_models.java.importable import members_named
from foretype_models.java.imports import import_for
from foretype_models.java.naming import is_lambda_parameter
from foretype_models.java.resolver import OBJECT
from foretype_models.java.situation import Situation
from foretype_models.lexer import is_name, is_word
from foretype_models.mixer.evidence import Evidence
from foretype_models.mixer.experts import Experts
from foretype_models.word_list import HUMPS

_MOST_PRIVATE_NAMESAKES = 8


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
    site: Site,
    experts: Experts,
    evidence: Evidence,
    chances: Floats,
    count: int,
    described: dict[str, Suggestion],
) -> list[Suggestion]:
    """Words that start with what is typed come first, then those that fit by their humps.

    `described` keeps the words that were offered at this site, for the next letter's list.
    """
    rows = [row for row, word in enumerate(evidence.words) if is_word(word)]
    order = list(zip((evidence.affinities <= HUMPS).tolist(), (-chances).tolist(), strict=True))
    rows.sort(key=order.__getitem__)
    ranked = ((evidence.words[row], float(chances[row])) for row in rows)
    usable = (it for it in ranked if it[0] in described or not _is_private_elsewhere(it[0], site, experts))
    listed = dict(islice(usable, count))
    if new := [word for word in listed if word not in described]:
        for word, roles in zip(new, _roles_of(new, site, experts), strict=True):
            described[word] = _describe(word, listed[word], roles, site, experts.situation)
    return [replace(described[word], probability=chance) for word, chance in listed.items()]


def _roles_of(words: list[str], site: Site, experts: Experts) -> Floats:
    used_as = experts.file.roles_of(words)[1]
    if site.project:
        ids = site.project.counts.ids(words)
        used_as[ids > 0] += site.project.roles[ids[ids > 0]]
    return used_as


def needed_import(name: str, site: Site, situation: Situation) -> Import | None:
    if situation.after_dot or situation.place == "import" or name in situation.names:
        return None
    if _is_being_declared(name, site, situation):
        return None
    return import_for(name, site.scope.outline, site.query.knowledge.types)


def _is_being_declared(name: str, site: Site, situation: Situation) -> bool:
    if situation.declaring or situation.naming:
        return True
    return not situation.after_dot and not situation.labelling and is_lambda_parameter(name, site.below)


def _is_private_elsewhere(word: str, site: Site, experts: Experts) -> bool:
    """Whether a name means nothing but private nested types of other files."""
    if not site.project or not word[0].isupper() or experts.situation.after_dot or experts.file.has(word):
        return False
    counts, knowledge = site.project.counts, site.query.knowledge
    number = counts.ids([word])[0]
    if number <= 0 or not 0 < counts.files_using[number] <= _MOST_PRIVATE_NAMESAKES:
        return False
    first, ending = counts.first_user[number], f".{word}"
    for user in counts.users[first : first + counts.files_using[number]].tolist():
        types = knowledge.studies[counts.keys[user]].outline.types
        if not any(each.access == "private" and each.qualified_name.endswith(ending) for each in types):
            return False
    situation = experts.situation
    return not (
        word in situation.names or knowledge.types.named(word) or _is_being_declared(word, site, situation)
    )


def _describe(word: str, chance: float, used_as: Floats, site: Site, situation: Situation) -> Suggestion:
    if not is_name(word):
        return Suggestion(word, chance, "keyword")
    if _is_being_declared(word, site, situation):
        return Suggestion(word, chance)
    index = site.query.knowledge.types
    visible, needed = situation.names.get(word), needed_import(word, site, situation)
    if needed and not needed.static:
        declared = index.find(needed.name) if not needed.wildcard else None
        kind = declared.kind if declared else "class"
        return Suggestion(word, chance, kind, needed.name.rpartition(".")[0], needs_import=needed)
    symbols: tuple[Symbol, ...] = ()
    if visible:  # a method without a type is only a guess from an import
        symbols = tuple(each for each in visible.symbols if each.kind != "method" or each.type)
    elif needed:
        symbols = tuple(each for each in members_named(needed.name, index) if each.static)
    elif situation.after_dot and situation.place == "code":
        symbols = members_named(f"{OBJECT.name}.{word}", index)

    source = needed.name if needed else ""
    if not symbols:
        if seems_a_method(word, used_as, situation, imported=bool(visible or needed)):
            return Suggestion(word, chance, "method", source, call_of(word, (), site, situation), needed)
        return Suggestion(word, chance, "name", source, needs_import=needed)
    meant = _meant(symbols, site)
    call = call_of(word, symbols, site, situation) if meant.kind == "method" else "no"
    detail = source or detail_of(situation.specialised(meant) if situation.specialised else meant)
    return Suggestion(word, chance, meant.kind, detail, call, needed)


def _meant(symbols: tuple[Symbol, ...], site: Site) -> Symbol:
    """A name that a variable and a method share is the variable's, unless a bracket follows."""
    is_called = bracket_follows(site)
    return next((each for each in symbols if (each.kind == "method") == is_called), symbols[0])
