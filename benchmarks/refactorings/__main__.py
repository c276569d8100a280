"""Renames a random declaration or changes its signature, accepts every next edit, and lets javac judge.

The kinds of change take turns: a new name for a local, a parameter, a field, an enum's constant, a type, a
method, one of several overloads and a method with overrides; a variable that takes a field's name or the
reverse; and a parameter that is added, removed or swapped with the next. The first offers are accepted one
by one, and the rest through `foretype/allEdits`. Files that do not compile at the start are left out.

Prints one JSON object, and each fault and missed use on stderr:
    faulty    changes after which an offer had broken the build, changed a binding or moved a side effect
    uses      names that had to follow, counting overrides, and those that the new name would capture
    offered   the share of them that an offer mended, in all and for each kind
    unsaid    changes with missed uses, none of which the server listed as unmended
    withheld  calls that rightly got no offer, since a side effect would be dropped or moved; not in `uses`
"""

import argparse
import re
import shutil
import sys
from collections import Counter
from contextlib import suppress
from itertools import islice
from pathlib import Path

from benchmarks.client.lsp import Client, Json
from benchmarks.commits.buffer import Buffer
from benchmarks.errors import BenchmarkError, ResponseError
from benchmarks.files import write_files
from benchmarks.javac.compiler import text_for_javac
from benchmarks.refactorings.bindings import Compilation, Javac, running_javac
from benchmarks.refactorings.changes import KINDS, Change, Changes
from benchmarks.refactorings.verdict import judge, where
from benchmarks.scoring import parser_for, run, serving, settle, share
from benchmarks.tokens import WORD

_ONE_BY_ONE = 5
_MOST_OFFERS = 2000


def score(arguments: argparse.Namespace, scratch: Path) -> Json:
    root, tally = scratch / "workspace", Counter[str]()
    shutil.copytree(arguments.project, root, symlinks=True, ignore=shutil.ignore_patterns(".git"))
    arguments.options = {"learn": False, **arguments.options}
    with running_javac(scratch / "javac", arguments.class_path) as javac:
        project = _what_compiles(javac, root, arguments.module, tally)
        with serving(arguments, root) as (client, _):
            for change in islice(Changes(project, arguments.seed), arguments.changes):
                settle(client, arguments.wait)
                _score_change(client, javac, root, project, change, tally)
    return {
        **{it: tally[it] for it in ("files", "left_out", "changes", "faulty", "uses")},
        "offered": share(tally["offered"], tally["uses"]),
        "by_kind": {it: [tally[f"{it} offered"], tally[f"{it} uses"]] for it in KINDS if tally[f"{it} uses"]},
        **{it: tally[it] for it in ("unsaid", "withheld")},
    }


def _what_compiles(javac: Javac, root: Path, module: str, tally: Counter[str]) -> Compilation:
    """Leaves in the workspace only those Java files of the module that compile together."""
    texts = {}
    for path in sorted(root.rglob("*.java")):
        if path.is_relative_to(root / module) and not re.fullmatch(r"\w+-info", path.stem):
            texts[path.relative_to(root).as_posix()] = text_for_javac(path)
        path.unlink()
    count = len(texts)
    while texts:
        project = javac.compile(texts, texts)
        if not (broken := {it.file for it in project.errors} & texts.keys()):
            write_files(root, texts)
            tally.update(files=len(texts), left_out=count - len(texts))
            return project
        texts = {key: text for key, text in texts.items() if key not in broken}
    raise BenchmarkError("there is no Java file that compiles")


def _score_change(
    client: Client, javac: Javac, root: Path, project: Compilation, change: Change, tally: Counter[str]
) -> None:
    changed, has_unmended = _accept_offers(client, root, project, change)
    words = {change.declaration.spelling, change.text}
    for key, text in changed.items():
        words |= set(WORD.findall(text)) ^ set(WORD.findall(project.texts[key]))
    # A file can be affected only if it has one of these names, or a use that has no name.
    attributed = changed.keys() | {
        key
        for key, names in project.names.items()
        if any(it.target in change.family or (it.spelling in words and "@" in it.target) for it in names)
    }
    verdict = judge(change, project, javac.compile({**project.texts, **changed}, attributed))
    uses = verdict.offered + len(verdict.missed)
    tally.update({f"{change.kind} offered": verdict.offered, f"{change.kind} uses": uses})
    tally.update(changes=1, faulty=bool(verdict.faults), uses=uses, offered=verdict.offered)
    tally.update(withheld=verdict.withheld, unsaid=bool(verdict.missed) and not has_unmended)
    notes = [
        *(f"fault: {it}" for it in verdict.faults),
        *(f"missed: {where(project, it)}" for it in verdict.missed),
    ]
    if notes:
        print(f"{change.kind}: {where(project, change.declaration)} → {change.text}", file=sys.stderr)
        print(*(f"  {it}" for it in notes), sep="\n", file=sys.stderr)


def _accept_offers(
    client: Client, root: Path, project: Compilation, change: Change
) -> tuple[dict[str, str], bool]:
    """Returns the changed files' texts, and whether the server said that uses are left."""
    keys, buffers = {(root / key).as_uri(): key for key in project.texts}, dict[str, Buffer]()

    def opened(uri: str) -> Buffer:
        if uri not in buffers:
            buffers[uri] = Buffer(client, uri, project.texts[keys[uri]])
        return buffers[uri]

    buffer, cursor = opened((root / change.declaration.file).as_uri()), change.start
    buffer.replace(change.start, change.end, change.text)
    has_unmended = False
    for number in range(_MOST_OFFERS):
        place = {"textDocument": {"uri": buffer.uri}, "position": buffer.position(cursor)}
        answer = client.request("foretype/nextEdit", **place)
        if number >= _ONE_BY_ONE and answer["edits"]:
            with suppress(ResponseError):
                answer = client.request("foretype/allEdits", **place)
        has_unmended |= bool(answer.get("unmended"))
        if not answer["edits"]:
            break
        edits = [
            (opened(it["uri"]), each)
            for it in answer["edits"]
            for each in (it, *it.get("additionalTextEdits", ()))
        ]
        spans = [(*it.offsets(edit["range"]), edit["newText"], it) for it, edit in edits]
        for cursor, end, text, buffer in sorted(spans, key=lambda it: -it[0]):
            buffer.replace(cursor, end, text)
    client.notify("foretype/dismissEdit")
    for uri in buffers:
        client.close_document(uri)
    return {keys[uri]: it.text for uri, it in buffers.items()}, has_unmended


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("refactorings", __doc__)
    add = parser.add_argument
    add("project", type=Path, help="it is only read; the server gets a copy")
    add("--module", default=".", help="the folder in it whose Java files, main and test, are compiled")
    add("--class-path", default="", help="the jars that they need")
    add("--changes", type=int, default=200, help="how many to judge")
    add("--seed", type=int, default=0, help="chooses the changes")
    return parser


if __name__ == "__main__":
    run(_parser(), score)
