"""Lets javac judge a server's first three items, at places where a project's authors used a name.

The file is open with the rest of the line cut off, and the list is asked for with nothing and with one
letter typed. At the first use of an imported type, its import is taken out. Keywords are not judged.

Prints one JSON object, and each fault on stderr:
    nothing_typed, one_letter  the items judged, and the share that does not resolve or cannot be reached
    imports         added by those items. wrong: it does not compile, or the file means another type
    author_missing  the share of places whose name is not in a list of 100 with only its last letter to go
    skipped         places at which javac refused the author's name or accepted an undeclared one
"""

import argparse
import random
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

from benchmarks.client.lsp import Client, Json
from benchmarks.client.positions import line_after_accepting, position_after
from benchmarks.javac.compiler import Compiler, Place, running_compiler
from benchmarks.javac.module import compile_module, module_parser
from benchmarks.javac.probes import Verdict, judge
from benchmarks.scoring import run, serving, settle
from benchmarks.tokens import WORD, is_name

_JUDGED = 3
_CASES = ("nothing_typed", "one_letter")
_IMPORT = re.compile(r"import [\w$. *]+;")
_QUALIFIED_NAME = re.compile(rf"{WORD.pattern}(?:\.(?!class\b|this\b){WORD.pattern})*")


class Offer(NamedTuple):
    name: str  # what an item inserts, up to any bracket
    imports: tuple[str, ...]  # the statements that it adds


def score(arguments: argparse.Namespace, scratch: Path) -> Json:
    root, tally = arguments.project.resolve(), Counter[str]()
    arguments.options = {"learn": False, **arguments.options}
    with running_compiler(scratch) as compiler, serving(arguments, root) as (client, _):
        places = compile_module(compiler, arguments)
        settle(client, arguments.wait)
        for place in random.Random(arguments.seed).sample(places, len(places)):
            if tally["places"] < arguments.places:
                _score_place(client, compiler, place, tally)
    return {
        "places": tally["places"],
        **{it: {"items": tally[it], "invalid": _rate(tally[f"{it} invalid"], tally[it])} for it in _CASES},
        "imports": {"added": tally["imports"], "wrong": tally["wrong imports"]},
        "author_missing": _rate(tally["author missing"], tally["places"]),
        "skipped": tally["skipped"],
    }


def _score_place(client: Client, compiler: Compiler, place: Place, tally: Counter[str]) -> None:
    removed = _import_first_needed_at(place)
    lists = _lists(client, place, removed)
    tops = {case: [it for it in offers[:_JUDGED] if it] for case, offers in zip(_CASES, lists, strict=False)}
    authors = Offer(place.name, (removed,) if removed else ())
    verdicts = _verdicts(compiler, place, {authors, *(it for top in tops.values() for it in top)}, removed)
    if not verdicts or verdicts[authors].fault:
        tally["skipped"] += 1
        return
    tally["places"] += 1

    def note(count: str, problem: str) -> None:
        tally[count] += 1
        above = place.file.text[: place.start]
        line, before = above.count("\n") + 1, above.rpartition("\n")[2].strip()
        print(f"{place.file.path}:{line}: {before}¦{place.name}: {problem}", file=sys.stderr)

    for case, top in tops.items():
        for rank, offer in enumerate(top):
            tally.update({case: 1, "imports": len(offer.imports)})
            if verdicts[offer].fault:
                note(f"{case} invalid", f"{case}: {offer.name}: {verdicts[offer].fault}")
            # A list may go on to offer the other types of a name.
            is_first = all(it.name != offer.name for it in top[:rank])
            if not verdicts[offer].imports_compile or (is_first and _changes_meaning(place, offer)):
                note("wrong imports", f"{case}: wrong {' '.join(offer.imports)}")
    if not _holds_name(lists, place):
        note("author missing", "not offered")


def _import_first_needed_at(place: Place) -> str:
    """The import statement that a person would not have written yet, if there is one."""
    statement = f"import {place.type};"
    is_first = all(it.start >= place.start for it in place.file.places if it.name == place.name)
    return (
        statement
        if is_first and place.qualifier_start == place.start and statement in place.file.text
        else ""
    )


def _lists(client: Client, place: Place, removed: str) -> list[list[Offer | None]]:
    """The lists with nothing and with one letter typed and, if neither has the author's name, a long one."""
    text, uri = place.file.text, place.file.path.as_uri()
    above = text[: place.start].replace(removed, "", 1)
    client.open_document(uri, above + "\n" + text[place.start :].partition("\n")[2])
    lists = [_offers(client, uri, above, "")]
    client.change(uri, place.name[0], position_after(above))
    lists.append(_offers(client, uri, above, place.name[0]))
    if not _holds_name(lists, place):
        client.change(uri, place.name[:-1], position_after(above), position_after(above + place.name[0]))
        client.configure(topK=100)
        lists.append(_offers(client, uri, above, place.name[:-1]))
        client.configure(topK=10)
    client.close_document(uri)
    return lists


def _holds_name(lists: list[list[Offer | None]], place: Place) -> bool:
    return any(it and place.name in it.name.split(".") for offers in lists for it in offers)


def _offers(client: Client, uri: str, above: str, typed: str) -> list[Offer | None]:
    """The list after `above` and `typed`, with None for each keyword."""
    items = client.items_at(uri, position_after(above + typed))
    line, offers = above.rpartition("\n")[2] + typed, list[Offer | None]()
    for item in items:
        name = _QUALIFIED_NAME.match(line_after_accepting(line, item), len(line) - len(typed))
        added = _IMPORT.findall("".join(edit["newText"] for edit in item.get("additionalTextEdits", ())))
        imports = tuple(it for it in added if it not in above)
        offers.append(Offer(name[0], imports) if name and is_name(name[0].partition(".")[0]) else None)
    return offers


def _verdicts(compiler: Compiler, place: Place, offers: set[Offer], removed: str) -> dict[Offer, Verdict]:
    """Empty if the place cannot be judged."""
    names_by_imports, verdicts = defaultdict(list), dict[Offer, Verdict]()
    for offer in sorted(offers):
        names_by_imports[offer.imports].append(offer.name)
    for imports, names in names_by_imports.items():
        if (found := judge(compiler, place, names, imports, removed)) is None:
            return {}
        verdicts |= {Offer(name, imports): verdict for name, verdict in found.items()}
    return verdicts


def _changes_meaning(place: Place, offer: Offer) -> bool:
    """Whether the offer imports a type under a name by which the file means another."""
    meant = {it.name: it.type for it in place.file.places if it.type and it.qualifier_start == it.start}
    imported = (statement.split()[-1].removesuffix(";") for statement in offer.imports)
    return any(meant.get(name.rpartition(".")[2], name) != name for name in imported)


def _rate(part: int, whole: int) -> float:
    return round(part / max(whole, 1), 4)


if __name__ == "__main__":
    run(module_parser("javac", __doc__), score)
