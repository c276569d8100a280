"""Scores a completion server on SantaCoder's single-line infilling (Ben Allal et al. 2023).

Each case is a solution to a HumanEval problem with one line missing. MIRRORS must hold the git directory
QwenLM+Qwen2.5-Coder/repo, which has them. The cursor stands where an editor would put it after Enter, and
ghost text is invoked by hand. Only its first line counts, and white space does not.

Prints one JSON object:
    exact       the share of lines that were right
    with_words  the same, without the lines of punctuation alone
    ghost_ms    the median and the 90th percentile of the answers' times
    model       the pretrained model that was loaded, if any
"""

import argparse
import io
import time
import zlib
from pathlib import Path
from typing import NamedTuple

from pyarrow import parquet

from benchmarks.client.lsp import Client, Json
from benchmarks.client.positions import position_after
from benchmarks.errors import BenchmarkError
from benchmarks.files import git, write_files
from benchmarks.scoring import loaded_model, milliseconds, parser_for, run, serving, settle, share
from benchmarks.tokens import WORD

_REPOSITORY = "QwenLM+Qwen2.5-Coder/repo"
CASES = "qwencoder-eval/base/benchmarks/fim-bench/hm_fim/data/train.parquet"
_INVOKED = 1  # LSP's InlineCompletionTriggerKind


class Case(NamedTuple):
    above: str  # up to the cursor
    line: str
    below: str


def score(arguments: argparse.Namespace, scratch: Path) -> Json:
    cases = _cases(arguments.mirrors, arguments.language, arguments.half)[:: arguments.every]
    root = write_files(scratch / "workspace", {})
    uri, verdicts, seconds = (root / f"Problem.{arguments.language}").as_uri(), [], []
    with serving(arguments, root) as (client, _):
        settle(client, arguments.wait)
        for case in cases:
            started = time.perf_counter()
            verdicts.append("".join(_first_line(client, uri, case).split()) == "".join(case.line.split()))
            seconds.append(time.perf_counter() - started)
        model = loaded_model(client)
    worded = [is_right for is_right, case in zip(verdicts, cases, strict=True) if WORD.search(case.line)]
    return {
        "cases": len(cases),
        "exact": share(sum(verdicts), len(verdicts)),
        "with_words": share(sum(worded), len(worded)),
        "ghost_ms": milliseconds(seconds),
        "model": model,
    }


def _cases(mirrors: Path, language: str, half: int | None) -> list[Case]:
    if not (table := git(mirrors / _REPOSITORY, "show", f"HEAD:{CASES}")):
        raise BenchmarkError(f"{_REPOSITORY} is not in {mirrors}")
    return [
        Case(_after_enter(row["prompt"].rstrip("\n")), row["canonical_solution"], "\n" + row["suffix"])
        for row in parquet.read_table(io.BytesIO(table)).to_pylist()
        # A name ends in the line's number, and all lines of one problem belong to the same half.
        if row["language"] == language
        and half in (None, zlib.crc32(row["name"].rpartition("-")[0].encode()) % 2)
    ]


def _after_enter(text: str) -> str:
    last = text.rstrip().rpartition("\n")[2]
    indent = last.removesuffix(last.lstrip())
    if last.endswith(("{", ":")):
        indent += "\t" if "\t" in indent else "    "
    return f"{text}\n{indent}"


def _first_line(client: Client, uri: str, case: Case) -> str:
    client.open_document(uri, case.above + case.below)
    items = client.ghosts_at(uri, position_after(case.above), triggerKind=_INVOKED)
    client.close_document(uri)
    text = items[0]["insertText"] if items else ""
    return str(text["value"] if isinstance(text, dict) else text).strip().partition("\n")[0]


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("lines", __doc__)
    parser.add_argument("mirrors", type=Path, metavar="MIRRORS")
    parser.add_argument("--language", choices=("java", "py", "js"), default="java")
    parser.add_argument("--half", type=int, choices=(0, 1), help="0 to choose settings on, 1 to report")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="ask only every Nth case")
    return parser


if __name__ == "__main__":
    run(_parser(), score)
