"""Compares what names mean before a change and after its offers."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from benchmarks.refactorings.bindings import Compilation, Name
from benchmarks.refactorings.changes import Change
from benchmarks.tokens import lex

_TYPES = ("CLASS", "INTERFACE", "ENUM", "RECORD")
_EFFECTS = frozenset(("new", "=", "+=", "-=", "|=", "++", "--"))


@dataclass
class Verdict:
    offered: int = 0
    missed: list[Name] = field(default_factory=list)
    withheld: int = 0  # calls that cannot follow without dropping or reordering a side effect
    faults: list[str] = field(default_factory=list)


def judge(change: Change, before: Compilation, after: Compilation) -> Verdict:
    verdict = Verdict()
    pairs = []
    for file in after.names:
        olds, news = _compared(change, before.names[file]), _compared(change, after.names[file])
        try:
            pairs += list(zip(olds, _without_new_qualifiers(olds, news), strict=True))
        except ValueError:
            verdict.faults.append(f"{file}: a name or a call was added or dropped")
    moved = {new.place: old.place for old, new in pairs}
    respelled = {
        old.target for old, new in pairs if old.role == "declaration" and old.spelling != new.spelling
    }
    rebound = []
    for old, new in pairs:
        is_same = moved.get(new.target, new.target) == old.target or not old.target
        is_changed = old.spelling != new.spelling
        if old == change.declaration:
            continue
        if change.order is not None and old.target in change.family:
            is_changed = _judge_call(change, (before, old), (after, new), verdict)
        elif change.order is not None:
            is_changed = len(old.arguments or ()) != len(new.arguments or ())
        elif old.target in change.family or (not is_same and old.spelling == new.spelling == change.text):
            verdict.offered += is_changed
            verdict.missed += [old] * (not is_changed)
        elif old.spelling == change.text and _is_newly_qualified((before, old), (after, new)):
            verdict.offered += 1
        is_due = old.target in change.family or old.target in respelled or old.role == "import"
        if is_changed and not is_due:
            verdict.faults.append(f"{where(before, old)}: it has nothing to do with the change")
        elif not is_same and (is_changed or old.target not in change.family) and old not in verdict.missed:
            rebound.append((old, new, is_changed))
    # While a use is left over the build is broken anyway, and javac only guesses at the calls around it.
    is_finished = not verdict.missed and not verdict.withheld
    for old, new, is_changed in rebound:
        if is_finished or is_changed or (new.target and old.role != "call"):
            verdict.faults.append(f"{where(before, old)}: it now means {new.target or 'nothing'}")
    if is_finished:
        verdict.faults += [f"{it.file}@{it.start}: {it.message}" for it in after.errors]
    return verdict


def where(compilation: Compilation, name: Name) -> str:
    above, below = compilation.texts[name.file][: name.start], compilation.texts[name.file][name.start :]
    line = above.rpartition("\n")[2].lstrip() + "¦" + below.partition("\n")[0]
    return f"{name.file}:{above.count(chr(10)) + 1}: {line}"


def _compared(change: Change, names: list[Name]) -> list[Name]:
    """A new signature moves arguments, but must keep every call and their order."""
    if change.order is None:
        return [
            it for it in names if it.role != "implicit" and it.kind != "CONSTRUCTOR" and it.spelling != "new"
        ]
    return [it for it in names if it.arguments is not None or it.role in ("reference", "implicit")]


def _without_new_qualifiers(olds: list[Name], news: list[Name]) -> Iterator[Name]:
    added = 0
    for number, new in enumerate(news):
        is_surplus = len(news) - added > len(olds) > number - added
        if is_surplus and new.kind in _TYPES and new.spelling != olds[number - added].spelling:
            added += 1
        else:
            yield new


def _is_newly_qualified(*sides: tuple[Compilation, Name]) -> bool:
    return [it.texts[name.file][name.start - 1] == "." for it, name in sides] == [False, True]


def _judge_call(
    change: Change, before: tuple[Compilation, Name], after: tuple[Compilation, Name], verdict: Verdict
) -> bool:
    """Counts a call or an override of the changed method, and returns whether it was changed."""
    olds, news = (
        [lex(it.texts[name.file][a:b]) for a, b in name.arguments or ()] for it, name in (before, after)
    )
    name, count = before[1], len(change.declaration.arguments or ())
    order = [*(change.order or ()), *range(count, len(olds))]
    wanted = [None if it is None else olds[it] for it in order if it is None or it < len(olds)]
    if name.arguments is not None and wanted == olds:
        return False
    if news == olds:
        if name.role == "call" and _touches_an_effect(order, olds):
            verdict.withheld += 1
        else:
            verdict.missed.append(name)
        return False
    verdict.offered += 1
    is_nested = any(name.spelling in it for it in olds)
    is_right = len(news) == len(wanted) and all(
        it in (None, new) for it, new in zip(wanted, news, strict=True)
    )
    if not is_right and not is_nested:
        verdict.faults.append(f"{where(*before)}: it has the wrong arguments")
    return True


def _touches_an_effect(order: list[int | None], arguments: list[list[str]]) -> bool:
    """Whether an argument with a call or an assignment is dropped, or passes one that is no literal."""

    def has_effect(tokens: list[str]) -> bool:
        return not _EFFECTS.isdisjoint(tokens) or "(" in tokens[1:]

    kept = [it for it in order if it is not None and it < len(arguments)]
    moved = [arguments[it] for it, was in zip(kept, sorted(kept), strict=True) if it != was]
    is_literal = any(
        len(it) == 1 and (it[0] in ("null", "true", "false") or not it[0].isidentifier()) for it in moved
    )
    dropped = [tokens for number, tokens in enumerate(arguments) if number not in kept]
    return any(map(has_effect, dropped)) or (any(map(has_effect, moved)) and not is_literal)
