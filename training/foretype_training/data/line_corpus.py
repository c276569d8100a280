"""A corpus that keeps its line breaks: Java as the papers prepare it, or ready-made tokens."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np

from foretype_models.baselines.language_model import END, END_ID, UNKNOWN, ClosedVocabulary, Preprocessing
from foretype_models.errors import ForetypeError
from foretype_models.tensors.arrays import Integers
from foretype_models.tensors.tensor_file import TensorFormat
from foretype_models.text.source_file import decode
from foretype_training.data.corpus import read_projects
from foretype_training.data.sources import named_sources

FORMAT = TensorFormat("line corpus", 1)
FILE = "lines.safetensors"
_DEV_SHARE = 0.1
Language = Literal["java", "tokens"]
Files = list[Integers]  # each file's ids, with `END_ID` after each line


@dataclass(frozen=True)
class LineCorpus:
    """The training and held-out files of the papers' models, as word ids in memory."""

    language: Language
    words: list[str]
    train: Files
    dev: Files
    digest: str = ""

    @staticmethod
    def open(folder: Path) -> "LineCorpus":
        if not (folder / FILE).exists():
            raise ForetypeError(f"{folder} holds no corpus of lines: build one with --lines or --tokens")
        stored = FORMAT.read(folder / FILE)
        train, dev = (
            np.split(stored.tensors[split], stored.tensors[f"{split}_ends"][:-1])
            for split in ("train", "dev")
        )
        return LineCorpus(stored.header["language"], stored.header["words"], train, dev, stored.digest)

    def save(self, folder: Path) -> None:
        tensors = {}
        for split, files in (("train", self.train), ("dev", self.dev)):
            tensors[split] = np.concatenate(files)
            tensors[f"{split}_ends"] = np.cumsum([len(file) for file in files])
        folder.mkdir(parents=True, exist_ok=True)
        FORMAT.write(folder / FILE, {"language": self.language, "words": self.words}, tensors)

    def vocabulary(self, least: int, most: int | None) -> ClosedVocabulary:
        counts = np.bincount(np.concatenate(self.train), minlength=len(self.words)).tolist()
        return ClosedVocabulary.commonest(dict(zip(self.words, counts, strict=True)), least, most)

    def stream(self, files: Files, vocabulary: ClosedVocabulary, preprocessing: Preprocessing) -> Integers:
        """The files in a vocabulary's ids, with `END_ID` after each sentence."""
        if preprocessing.sentence == "fixed":
            files = [
                np.append(sentence, END_ID) for file in files for sentence in cut(file, preprocessing.length)
            ]
        ids: Integers = vocabulary.ids(self.words)[np.concatenate(files)]
        return ids


def cut(file: Integers, length: int) -> Files:
    """Cuts a file into Dam's sentences of `length` tokens, without line breaks. The last may be short."""
    tokens = file[file != END_ID]
    return [tokens[start : start + length] for start in range(0, len(tokens), length)]


def read_files(sources: Sequence[Path], language: Language) -> tuple[list[str], dict[str, Files]]:
    """The words, and each project's files. Java that our own corpus leaves out is left out here too."""
    ids, preprocessing = {UNKNOWN: 0, END: END_ID}, Preprocessing(language=language)
    texts: Iterable[tuple[str, str]] = _token_texts(sources)
    if language == "java":
        texts = ((name, text) for name, files in read_projects(sources).items() for text in files.values())
    projects: dict[str, Files] = {}
    for project, text in texts:
        row = [ids.setdefault(token, len(ids)) for token in preprocessing.stream(text)]
        if row:
            projects.setdefault(project, []).append(np.array(row, np.int32))
    if not projects:
        raise ForetypeError("the sources hold nothing to learn from")
    return list(ids), projects


def size_of(files: Files) -> int:
    return sum(map(len, files))


def smallest(projects: dict[str, Files], tokens: float, spare: int) -> list[str]:
    """The smallest projects, until they hold `tokens` or only `spare` others remain."""
    names = sorted(projects, key=lambda name: (size_of(projects[name]), name))[:-spare]
    return names[: np.cumsum([size_of(projects[name]) for name in names]).searchsorted(tokens) + 1]


def build_line_corpus(sources: Sequence[Path], language: Language, dev: Sequence[str]) -> LineCorpus:
    words, projects = read_files(sources, language)
    if strangers := [name for name in dev if name not in projects]:
        raise ForetypeError(f"--dev {strangers[0]} is none of the projects: {', '.join(sorted(projects))}")
    dev = dev or smallest(projects, _DEV_SHARE * sum(map(size_of, projects.values())), 1)
    train = [file for name, files in projects.items() if name not in dev for file in files]
    if not train or not dev:
        raise ForetypeError("whole sources are held out, so give one to train on and another to hold out")
    return LineCorpus(language, words, train, [file for name in sorted(set(dev)) for file in projects[name]])


def _token_texts(sources: Sequence[Path]) -> Iterator[tuple[str, str]]:
    """Yields each text with its project's name. A source is a file of tokens, or a folder of them."""
    if missing := [source for source in sources if not source.exists()]:
        raise ForetypeError(f"{missing[0]}: no such file or folder")
    for source, name in named_sources(sources):
        inside = (path for path in source.rglob("*") if path.is_file())
        shown = (
            path for path in inside if not any(part[0] == "." for part in path.relative_to(source).parts)
        )
        for path in sorted(shown) if source.is_dir() else [source]:
            text = decode(path.read_bytes())
            if "\0" in text:
                raise ForetypeError(f"{path} is binary or UTF-16: tokens must be UTF-8 text")
            yield name, text
