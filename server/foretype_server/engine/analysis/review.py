"""The most suspect lines of some files, each judged by the counts of its project."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from foretype_models.analysis.cloze import ProjectCloze
from foretype_models.analysis.listing import LINE_END, Listing
from foretype_models.analysis.surprise import TokenScore, score_tokens, worst_of_each_line
from foretype_models.errors import ForetypeError
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.quoting import without_doubtful_quoting
from foretype_models.network.inference import AttentiveWeights
from foretype_server.engine.analysis.changes import Change
from foretype_server.engine.analysis.sources import MOST_NEARBY_BYTES, nearby_texts
from foretype_server.engine.stored_state import find_root


@dataclass(frozen=True)
class SuspectLine:
    file: Path
    source: str  # the line
    scored: TokenScore


def review(weights: AttentiveWeights, changes: Sequence[Change], count: int) -> list[SuspectLine]:
    """Returns the worst lines, worst first. The dynamic copy is not used: it may have learned the mistake."""
    projects: dict[Path, ProjectCloze] = {}
    worst: list[SuspectLine] = []
    size = sum(len(it.text) for it in changes)
    with tqdm(total=size, unit="B", unit_scale=True, disable=None, delay=1, leave=False) as progress:
        for change in changes:
            root, key = find_root(change.file.parent), change.file.as_posix()
            # The counts cover only a part of a large project, so they move along with the files.
            if root not in projects or (size > MOST_NEARBY_BYTES and key not in projects[root].files):
                projects[root] = _count_nearby(root, change.file)
            scored = score_tokens(weights, projects[root], key, Listing(change.text), change.lines)
            lines = LINE_END.split(change.text)
            worst += [SuspectLine(change.file, lines[it.line - 1], it) for it in worst_of_each_line(scored)]
            worst = sorted(worst, key=lambda it: -it.scored.score)[:count]
            progress.update(len(change.text))
    return worst


def _count_nearby(root: Path, file: Path) -> ProjectCloze:
    files = {}
    with suppress(ForetypeError):  # a loose file, in a folder that is too large to be a project
        files = {
            path.as_posix(): lex(without_doubtful_quoting(text)) for path, text in nearby_texts(root, file)
        }
    return ProjectCloze(files)
