"""Lets javac judge a server's ghost text, at places where a project's authors used a name.

It is asked for with nothing and with one letter typed, and in two ways: with the rest of a one-line statement
cut off, and with only the name taken out. The author's own text, or a start of it, adds no error.

Prints one JSON object, and each fault on stderr:
    ghost_texts, add_an_error  how many were shown, and the share that add an error
    line_cut, name_cut         for each way: shown, those that differ from the author's text, and errors
"""

import argparse
import os
import random
import re
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from benchmarks.client.lsp import Client, Json
from benchmarks.client.positions import offset_of, position_after
from benchmarks.javac.compiler import Compiler, Diagnostic, Place, running_compiler
from benchmarks.javac.ghost_verdicts import added_error, error_in_unfinished, lines_with_errors
from benchmarks.javac.module import compile_module, module_parser
from benchmarks.scoring import run, serving, settle
from benchmarks.tokens import lex

_WAYS = ("line_cut", "name_cut")
_CAPABILITIES: Json = {"textDocument": {"inlineCompletion": {}}, "workspace": {"applyEdit": True}}
_AFTER_A_STATEMENT = re.compile(r"[;{}]\s*\Z")


class Accepted(NamedTuple):
    """The file, with the ghost text and its imports."""

    above: str
    ghost: str
    below: str


def score(arguments: argparse.Namespace, scratch: Path) -> Json:
    root, tally = arguments.project.resolve(), Counter[tuple[str, str]]()
    arguments.options = {"learn": False, **arguments.options}
    with running_compiler(scratch) as compiler, serving(arguments, root, _CAPABILITIES) as (client, _):
        places = compile_module(compiler, arguments)
        settle(client, arguments.wait)
        chosen = random.Random(arguments.seed).sample(places, min(len(places), arguments.places))
        for file, in_file in groupby(
            sorted(chosen, key=lambda it: (it.file.path, it.start)), lambda it: it.file
        ):
            client.open_document(file.path.as_uri(), file.text)
            for place in in_file:
                _score_place(client, compiler, place, tally)
            client.close_document(file.path.as_uri())
    shown, errors = (sum(tally[way, it] for way in _WAYS) for it in ("shown", "errors"))
    return {
        "ghost_texts": shown,
        "add_an_error": round(errors / max(shown, 1), 4),
        **{way: {it: tally[way, it] for it in ("shown", "differ", "errors")} for way in _WAYS},
    }


def _score_place(client: Client, compiler: Compiler, place: Place, tally: Counter[tuple[str, str]]) -> None:
    text, uri = place.file.text, place.file.path.as_uri()
    above, authors = text[: place.start], lex(text[place.start : place.start + 2000])
    resumes = {"name_cut": place.start + len(place.name), "line_cut": _end_of_statement(place)}
    for way, resume in resumes.items():
        for typed in ("", place.name[0]) if resume else ():
            client.change(uri, above + typed + text[resume:])
            if accepted := _accept(client, uri, above, typed, text[resume:]):
                tally[way, "shown"] += 1
                written = lex(accepted.ghost + (accepted.below[:1000] if way == "name_cut" else ""))[:50]
                if written != authors[: len(written)]:
                    tally[way, "differ"] += 1
                    if error := _error(compiler, place, way, accepted):
                        tally[way, "errors"] += 1
                        line = above.rpartition("\n")[2].lstrip() + f"¦{accepted.ghost}¦"
                        rest = accepted.below.partition("\n")[0]
                        print(f"{way}: {line}{rest}: {error.message.rpartition(os.sep)[2]}", file=sys.stderr)


def _end_of_statement(place: Place) -> int:
    """The end of the place's line, if that line is one whole statement; else 0."""
    text = place.file.text
    start, end = text.rfind("\n", 0, place.start) + 1, text.find("\n", place.start)
    tokens = lex(text[start:end])
    is_whole = tokens[-1:] == [";"] and all(
        tokens.count(one) == tokens.count(other) for one, other in ("()", "{}")
    )
    return end if is_whole and _AFTER_A_STATEMENT.search(text[max(start - 200, 0) : start]) else 0


def _accept(client: Client, uri: str, above: str, typed: str, below: str) -> Accepted | None:
    text = above + typed + below
    if not (items := client.ghosts_at(uri, position_after(above + typed))):
        return None
    start, end = (offset_of(text, items[0]["range"][edge]) for edge in ("start", "end"))
    above, asked = text[:start], len(client.received("workspace/applyEdit"))
    if command := items[0].get("command"):
        client.request("workspace/executeCommand", command=command["command"], arguments=command["arguments"])
    for request in client.received("workspace/applyEdit")[asked:]:
        for edit in reversed(request["edit"]["changes"][uri]):
            first, last = (offset_of(text, edit["range"][edge]) for edge in ("start", "end"))
            above = above[:first] + edit["newText"] + above[last:]
    return Accepted(above, items[0]["insertText"], text[end:])


def _error(compiler: Compiler, place: Place, way: str, accepted: Accepted) -> Diagnostic | None:
    above, ghost, below = accepted
    if way == "name_cut":
        return added_error(compiler, place.file, *accepted, set())
    if not ghost.endswith((";", "}")):
        return error_in_unfinished(compiler, place.file, *accepted)
    # Lines below may need the author's statement, and are lost without it, whatever takes its place.
    lost = lines_with_errors(compiler, place.file, above[: above.rfind("\n") + 1] + below)
    return added_error(compiler, place.file, *accepted, lost - {below.count("\n")})


if __name__ == "__main__":
    run(module_parser("javac.ghost", __doc__), score)
