"""Runs all the experiments of `foretype-train reproduce`, and writes the report."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib import import_module
from pathlib import Path

from foretype_training.data.line_corpus import Files, read_files
from foretype_training.data.sources import read_sources
from foretype_training.reproduce.dam import run_dam
from foretype_training.reproduce.report import report
from foretype_training.reproduce.result_store import ResultStore
from foretype_training.reproduce.scale import Scale
from foretype_training.reproduce.splits import by_file, by_project
from foretype_training.reproduce.white import WhiteExperiments
from foretype_training.train.baselines.fitting import Log, claim


def reproduce(sources: Sequence[Path], scale: Scale, folder: Path, log: Log) -> Path:
    """Runs the experiments in `folder`, or resumes them. Returns the report's file."""
    for needed in ("scipy", "matplotlib"):  # so that a missing one is reported before hours of training
        import_module(needed)
    sources = sorted(sources, key=Path.resolve)  # their order decides which of two copies is kept
    words, projects = read_files(sources, "java")
    left_out = sum(1 for _ in read_sources(sources)) - sum(map(len, projects.values()))
    white_split, dam_split = by_project(words, projects, scale), by_file(words, projects, scale)
    claim(folder, {"set of projects": _digest(words, projects), "size": asdict(scale)})
    store = ResultStore(folder, log)
    white = WhiteExperiments(white_split, scale, store)
    dam = run_dam(dam_split, scale, store)
    from foretype_training.reproduce.plots import draw

    draw(white, dam, folder)
    (folder / "report.md").write_text(report(white, dam_split, dam, left_out, store.seconds), "utf-8")
    return folder / "report.md"


def _digest(words: list[str], projects: dict[str, Files]) -> str:
    lengths = {name: [len(file) for file in files] for name, files in projects.items()}
    digest = hashlib.sha256(json.dumps([words, lengths]).encode())
    for files in projects.values():
        for file in files:
            digest.update(file.astype("<i4").tobytes())
    return digest.hexdigest()
