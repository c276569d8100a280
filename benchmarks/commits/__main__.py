"""Scores a completion server on what people really wrote, by making a project's commits again.

The workspace starts some commits before COMMIT and follows the history. In each commit of ordinary size,
every changed Java file is opened and its changes are made from the top down. Of a changed line only the part
that differs is typed. Ghost text is asked for at each token and after the first letter of a word or a
literal, and is accepted when it is right to its end, over any number of lines. Comments are typed but not
scored, and imports arrive last, for free. Brackets are not closed automatically.

`--suffix` types other kinds of file, in a workspace with the project's sources of every kind. There any word
or other character is a token, in comments too. `--patience` needs an idle machine: ghost text that comes
later is not seen, except that three seconds are allowed at the start of a change.

After each change `foretype/nextEdit` is asked. Its first edit is right if it makes a pending change of the
open file exactly. One in another file is not judged. A server without the request scores nothing there.

Prints one JSON object:
    saved      the share of non-blank keystrokes that ghost text saved, at one key an accept
    precision  the share of ghost texts that were right; a right one of punctuation alone does not count
    per_accept keystrokes saved for each right ghost text
    literals   the share of keystrokes that are inside strings and numbers, and how many of those were saved
    long       right ghost texts of more than one line
    list_mrr   with `--list`: the mean reciprocal rank of a name among ten items, before its first letter
    ghost_ms   the median and the 90th percentile of ghost text's times, late answers included
    model      the pretrained model that was loaded, if any
    next_edit  shown and right; `repeats` is how many changes repeated an earlier one of the same commit
"""

import argparse
import math
from pathlib import Path

from benchmarks.client.lsp import LANGUAGE_IDS, Client, Json
from benchmarks.commits.buffer import Buffer
from benchmarks.commits.editing import Typist, edit_file
from benchmarks.errors import BenchmarkError
from benchmarks.files import files_at, git, write_files
from benchmarks.scoring import loaded_model, milliseconds, parser_for, run, serving, settle, share
from benchmarks.tokens import PLAIN_TOKEN, TOKEN

_MOST_LINES = 80  # added by a commit that someone may have typed
_CREATED, _CHANGED, _DELETED = 1, 2, 3  # LSP's FileChangeType


def score(arguments: argparse.Namespace, scratch: Path) -> Json:
    history = ("rev-list", "--first-parent", "--reverse", f"-{arguments.commits}", arguments.commit)
    patterns = [f"*{it}" for it in arguments.suffix or [".java"]]
    if not (commits := git(arguments.git_dir, *history, "--", *patterns).decode().split()):
        kinds = " or ".join(arguments.suffix or ["Java"])
        raise BenchmarkError(f"{arguments.git_dir} has no {kinds} history at {arguments.commit}")
    present = {*arguments.suffix, *(f".{it}" for it in LANGUAGE_IDS)} if arguments.suffix else {".java"}
    root = write_files(scratch / "workspace", files_at(arguments.git_dir, f"{commits[0]}^", present))
    token = PLAIN_TOKEN if arguments.suffix else TOKEN
    typist = Typist(token, arguments.next_edits_only, arguments.list, arguments.patience)
    with serving(arguments, root) as (client, _):
        settle(client, arguments.wait)
        for commit in commits:
            _make_commit(client, root, arguments.git_dir, commit, patterns, typist)
            settle(client, arguments.pause)
        return _report(typist) | {"model": loaded_model(client)}


def _make_commit(
    client: Client, root: Path, git_dir: Path, commit: str, patterns: list[str], typist: Typist
) -> None:
    def text_at(revision: str, name: str) -> str:
        return git(git_dir, "show", f"{revision}:{name}").decode("utf-8-sig", "replace").replace("\r\n", "\n")

    listing = git(git_dir, "diff", "--numstat", "--no-renames", "-z", f"{commit}^", commit, "--", *patterns)
    rows = [row.split("\t") for row in listing.decode().split("\0")[:-1]]
    is_typed = sum(int(added) for added, _, _ in rows if added != "-") <= _MOST_LINES
    typist.tally["commits"] += is_typed
    made: set[tuple[str, str]] = set()
    for _, _, name in rows:
        old, new, uri = text_at(f"{commit}^", name), text_at(commit, name), (root / name).as_uri()
        if is_typed and new:
            edit_file(Buffer(client, uri, old), new, made, typist)
        if new:
            write_files(root, {name: new})
        else:
            (root / name).unlink(missing_ok=True)
        event = {"uri": uri, "type": _DELETED if not new else _CHANGED if old else _CREATED}
        client.notify("workspace/didChangeWatchedFiles", changes=[event])


def _report(typist: Typist) -> Json:
    tally = typist.tally
    return {
        "commits": tally["commits"],
        "changes": tally["changes"],
        "keys": tally["keys"],
        "saved": share(tally["saved"], tally["keys"]),
        "precision": share(tally["right"], tally["shown"]),
        "shown": tally["shown"],
        "per_accept": round(share(tally["saved"], tally["right"]), 1),
        "literals": {
            "share": share(tally["literal_keys"], tally["keys"]),
            "saved": share(tally["literal_saved"], tally["literal_keys"]),
        },
        "long": tally["long"],
        "list_mrr": share(sum(tally[f"rank {it}"] / it for it in range(1, 11)), tally["names"]),
        "ghost_ms": milliseconds(typist.ghost_seconds),
        "next_edit": {
            "shown": tally["edits_shown"],
            "right": tally["edits_right"],
            "repeats": tally["repeats"],
        },
    }


def _parser() -> argparse.ArgumentParser:
    parser = parser_for("commits", __doc__)
    parser.add_argument("git_dir", type=Path, metavar="GIT_DIR")
    parser.add_argument("commit", metavar="COMMIT")
    parser.add_argument("--commits", type=int, default=40, help="how far back to start")
    parser.add_argument("--pause", type=float, default=2, help="seconds to let it catch up after a commit")
    parser.add_argument("--suffix", nargs="+", metavar=".EXT", help="the kinds of file to type, if not Java")
    parser.add_argument("--patience", type=float, default=math.inf, help="seconds to wait for ghost text")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--list", action="store_true", help="score the list, and ask for no ghost text")
    instead.add_argument(
        "--next-edits-only", action="store_true", help="paste each change, and ask for no ghost text"
    )
    return parser


if __name__ == "__main__":
    run(_parser(), score)
