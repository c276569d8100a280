"""Scores a completion server on DotPrompts (Agrawal et al. 2023): which name follows a dot in real projects.

MIRRORS holds git directories named OWNER+NAME/repo: microsoft/monitors4codegen, which has the cases, and
any of the projects that it lists. `--list` prints those that are missing, with their numbers of cases.

The bodies of all the benchmark's methods are left out of the workspace, so nothing can learn them. The open
file ends at the dot or, with `--below`, goes on after the method. No dependency is on the disk.
"""

import argparse
import csv
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.client.lsp import Client, Json
from benchmarks.client.positions import line_after_accepting, position_after
from benchmarks.errors import BenchmarkError
from benchmarks.files import git, java_files_at, write_files
from benchmarks.scoring import parser_for, rank_of, run, serving, settle, share
from benchmarks.tokens import WORD

_DATASET = "microsoft/monitors4codegen"
_NEXT_WORD = re.compile(rf"\s*({WORD.pattern})")


class Case(NamedTuple):
    """A dot in a method. The numbers are offsets in the file."""

    file: str
    opening_brace: int
    closing_brace: int
    dot: int


class Project(NamedTuple):
    name: str
    cases: list[Case]
    texts: dict[str, str]  # empty if the project is not among the mirrors


def score(arguments: argparse.Namespace, scratch: Path) -> Json:
    projects = _projects(arguments.mirrors, arguments.half)
    if arguments.list:
        return {project.name: len(project.cases) for project in projects if not project.texts}
    scored = [_ranks(it, scratch / str(number), arguments) for number, it in enumerate(projects) if it.texts]
    if not (ranks := [rank for found in scored for rank in found]):
        raise BenchmarkError(f"none of the projects is in {arguments.mirrors}: --list names them")
    tops = {f"top{k}": share(sum(0 < rank <= k for rank in ranks), len(ranks)) for k in (1, 6, 10)}
    return {"projects": len(scored), "cases": len(ranks), **tops}


def _projects(mirrors: Path, half: int | None) -> Iterator[Project]:
    cases = defaultdict(list)
    for row in _table(mirrors, "DotPrompts/dataset.csv"):
        offsets = (int(row[column]) for column in ("methodStartIdx", "methodStopIdx", "dot_idx"))
        cases[row["repo"]].append(Case(row["classFileName"], *offsets))
    if not cases:
        raise BenchmarkError(f"{_DATASET} is not in {mirrors}")
    for row in _table(mirrors, "PragmaticCode/repos.csv"):
        name = row["repo"]
        if cases[name] and half in (None, zlib.crc32(name.encode()) % 2):
            files = java_files_at(_git_directory(mirrors, name), row["commit_id"].lstrip("g"))
            texts = {
                file: data.decode(errors="replace").replace("\r\n", "\n") for file, data in files.items()
            }
            yield Project(name, sorted(cases[name]), texts)


def _git_directory(mirrors: Path, name: str) -> Path:
    return mirrors / name.replace("/", "+") / "repo"


def _table(mirrors: Path, path: str) -> list[dict[str, str]]:
    text = git(_git_directory(mirrors, _DATASET), "show", f"HEAD:datasets/{path}").decode()
    return list(csv.DictReader(io.StringIO(text)))


def _ranks(project: Project, scratch: Path, arguments: argparse.Namespace) -> list[int]:
    root = write_files(scratch / "workspace", _without_bodies(project))
    with serving(arguments, root) as (client, _):
        settle(client, arguments.wait)
        return [
            _rank(client, (root / case.file).as_uri(), project.texts[case.file], case, arguments.below)
            for case in project.cases[:: arguments.every]
        ]


def _without_bodies(project: Project) -> dict[str, str]:
    texts = dict(project.texts)
    cut_from: dict[str, int] = {}
    for file, start, stop in sorted({case[:3] for case in project.cases}, reverse=True):
        if stop < cut_from.get(file, len(project.texts[file])):
            texts[file] = texts[file][: start + 1] + texts[file][stop:]
            cut_from[file] = start
    return texts


def _rank(client: Client, uri: str, text: str, case: Case, keeps_below: bool) -> int:
    above = text[: case.dot + 1]
    client.open_document(uri, above + ("\n" + text[case.closing_brace :] if keeps_below else ""))
    items = client.items_at(uri, position_after(above))[:10]
    client.close_document(uri)
    line, answer = above.rpartition("\n")[2], _NEXT_WORD.match(text, len(above))
    return rank_of(answer[1], (line_after_accepting(line, it) for it in items), len(line)) if answer else 0


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("dotprompts", __doc__)
    parser.add_argument("mirrors", type=Path, metavar="MIRRORS")
    parser.add_argument("--below", action="store_true", help="keep the code after the method")
    parser.add_argument("--half", type=int, choices=(0, 1), help="0 to choose settings on, 1 to report")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth case")
    parser.add_argument("--list", action="store_true", help="print the projects that are not in MIRRORS")
    return parser


if __name__ == "__main__":
    run(_parser(), score)
