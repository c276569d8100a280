"""The most suspect lines of some files, each judged by the habits of its project."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from foretype_models.analysis.cloze import Habits
from foretype_models.analysis.listing import LINE_END, Listing
from foretype_models.analysis.surprise import Verdict, judge, worst_of_each_line
from foretype_models.errors import ForetypeError
from foretype_models.networks.pointer.inference import Weights
from foretype_models.text.lexer import lex
from foretype_models.text.quoting import without_doubtful_quoting
from foretype_server.engine.analysis.changes import Change
from foretype_server.engine.analysis.sources import nearby_texts
from foretype_server.engine.stored_state import find_root


@dataclass(frozen=True)
class SuspectLine:
    file: Path
    source: str  # the line
    verdict: Verdict


def review(weights: Weights, changes: Iterable[Change]) -> list[SuspectLine]:
    """Returns the findings, worst first. The dynamic copy is not used: it may have learned the mistake."""
    habits: dict[Path, Habits] = {}
    findings = []
    for change in changes:
        root = find_root(change.file.parent)
        if root not in habits:
            habits[root] = _habits(root, change.file)
        verdicts = judge(weights, habits[root], str(change.file), Listing(change.text), change.lines)
        lines = LINE_END.split(change.text)
        findings += [SuspectLine(change.file, lines[it.line - 1], it) for it in worst_of_each_line(verdicts)]
    return sorted(findings, key=lambda finding: -finding.verdict.score)


def _habits(root: Path, file: Path) -> Habits:
    files = {}
    with suppress(ForetypeError):  # a loose file, in a folder that is too large to be a project
        files = {str(path): lex(without_doubtful_quoting(text)) for path, text in nearby_texts(root, file)}
    return Habits(files)
