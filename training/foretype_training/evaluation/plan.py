"""Decides, before any model runs, what is learned of a project and which of its tokens are scored."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from foretype_models.errors import ForetypeError
from foretype_models.text.tokens import STRING
from foretype_training.evaluation.duplicates import DuplicateIndex
from foretype_training.evaluation.files import File

Scenario = Literal["static", "dynamic", "maintenance"]
_HELD_ONE_IN = 10
_IMPORT = re.compile(r"(?<![^\r\n])[ \t]*import [\w$.* \t]+;")


@dataclass(frozen=True)
class EvaluationConfig:
    scenario: Scenario
    files: int  # at most, of each project
    tokens: int  # of each project; the last line drawn is scored to its end
    seed: int = 0
    imports: bool = True


@dataclass(frozen=True, eq=False)
class ProjectSetup:
    """What a model is told of a project before its first prediction."""

    scenario: Scenario
    known: list[File]
    packages: frozenset[str]  # of the test files too, only to hide them in libraries


@dataclass(frozen=True)
class EvaluationPlan:
    """One project's known files and the tokens to score."""

    project: str
    setup: ProjectSetup
    tests: dict[File, list[int]]  # in the order of typing, each with the positions to score
    test_files: int  # before sampling
    test_tokens: int
    duplicates: dict[str, str]  # each test file that is left out, and its original


def make_plan(
    project: str, files: Sequence[File], config: EvaluationConfig, corpus: DuplicateIndex
) -> EvaluationPlan:
    random = Random(config.seed)
    known = [file for file in files if config.scenario == "maintenance" and not _is_held_out(file.key)]
    learned, taken = DuplicateIndex(), set(known)
    for file in known:
        learned.add(file.key, file.tokens)

    candidates = [file for file in files if file.tokens and file not in taken]
    tests, duplicates = [], {}
    for file in random.sample(candidates, len(candidates)):
        if original := learned.original_of(file.tokens) or corpus.original_of(file.tokens):
            duplicates[file.key] = original
            continue
        if config.scenario == "dynamic":
            learned.add(file.key, file.tokens)
        tests.append(file if config.imports else File.of_java(file.key, _IMPORT.sub("", file.text)))

    asked = _sample_lines(tests[: config.files], config.tokens, random)
    if not any(asked.values()):
        raise ForetypeError(f"{project} has nothing to test on: {_why_empty(config, duplicates)}")
    tokens = sum(token != STRING for file in tests for token in file.tokens)
    packages = frozenset(file.package for file in files)
    setup = ProjectSetup(config.scenario, known, packages)
    return EvaluationPlan(project, setup, asked, len(tests), tokens, dict(sorted(duplicates.items())))


def _is_held_out(key: str) -> bool:
    return zlib.crc32(key.encode(errors="replace")) % _HELD_ONE_IN == 0


def _sample_lines(files: Sequence[File], tokens: int, random: Random) -> dict[File, list[int]]:
    """Draws the positions to score. They come in whole lines, the sentences by which models are compared."""
    lines: dict[tuple[File, int], list[int]] = {}
    for file in files:
        for position, (token, line) in enumerate(zip(file.tokens, file.lines, strict=True)):
            if token != STRING:
                lines.setdefault((file, line), []).append(position)
    asked: dict[File, list[int]] = {file: [] for file in files}
    for (file, _), positions in random.sample(list(lines.items()), len(lines)):
        if tokens <= 0:
            break
        asked[file] += positions
        tokens -= len(positions)
    return {file: sorted(positions) for file, positions in asked.items()}


def _why_empty(config: EvaluationConfig, duplicates: dict[str, str]) -> str:
    if duplicates:
        return "every test file is a duplicate of a training file"
    if config.scenario == "maintenance":
        return "the held-out tenth has no file with code, so it needs more files or another scenario"
    return "its files are empty, generated or not text"
