"""Asks javac what each name in a project means, before and after a change."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.client.process import ServerProcess
from benchmarks.files import write_files
from benchmarks.javac.compiler import JAVA, ask
from benchmarks.tokens import WORD

_EXPORTS = [f"--add-exports=jdk.compiler/com.sun.tools.javac.{it}=ALL-UNNAMED" for it in ("api", "tree")]


class Name(NamedTuple):
    """A declaration or a use. The numbers are offsets in the file's text."""

    file: str
    start: int
    spelling: str
    role: str  # declaration, call, reference (after `::`), import (static), use, or implicit, as `super()` is
    kind: str  # javac's ElementKind; empty if it does not resolve
    target: str  # the `place` of its declaration, or a library's signature
    arguments: tuple[tuple[int, int], ...] | None  # of a call; a method's or a lambda's parameters

    @property
    def place(self) -> str:
        return f"{self.file}@{self.start}"


class Error(NamedTuple):
    file: str
    start: int
    message: str


@dataclass
class Compilation:
    texts: Mapping[str, str]  # by path within the project
    names: dict[str, list[Name]] = field(default_factory=dict)  # of the attributed files, from the top down
    overrides: set[tuple[str, str]] = field(default_factory=set)  # a method, and one that it overrides
    errors: list[Error] = field(default_factory=list)


class Javac:
    def __init__(self, process: ServerProcess, scratch: Path, class_path: str) -> None:
        self._process, self._scratch, self._class_path = process, scratch, class_path
        self._written: dict[str, str] = {}

    def compile(self, texts: Mapping[str, str], attributed: Collection[str]) -> Compilation:
        """Of the files that are not `attributed`, javac reads only the declarations."""
        write_files(self._scratch, {key: it for key, it in texts.items() if self._written.get(key) != it})
        self._written = dict(texts)
        paths = (str(self._scratch / key) for key in sorted(texts, key=lambda key: key not in attributed))
        found = Compilation(texts)
        for row in ask(self._process, self._class_path, str(len(attributed)), *paths):
            match [it.removeprefix(f"{self._scratch}/") for it in row]:
                case ["error", path, start, message]:
                    found.errors.append(Error(path, int(start), message))
                case ["overrides", lower, upper]:
                    found.overrides.add((lower, upper))
                case ["file", file]:
                    found.names[file] = []
                case ["name", role, start, kind, target, spans]:
                    word = WORD.match(texts[file], int(start)) if role != "implicit" else None
                    name = Name(file, int(start), word[0] if word else "", role, kind, target, _spans(spans))
                    found.names[file].append(name)
        for file, names in found.names.items():  # javac shares one type among `int a, b`
            found.names[file] = sorted(dict.fromkeys(names), key=lambda it: (it.start, it.role))
        return found


def _spans(text: str) -> tuple[tuple[int, int], ...] | None:
    pairs = (it.partition(":") for it in text.split(",") if it)
    return None if text == "-" else tuple((int(start), int(end)) for start, _, end in pairs)


@contextmanager
def running_javac(scratch: Path, class_path: str) -> Iterator[Javac]:
    command = [*JAVA, *_EXPORTS, str(Path(__file__).with_name("Bindings.java"))]
    with ServerProcess(command, os.environ) as process:
        yield Javac(process, scratch, class_path)
