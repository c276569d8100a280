"""Compiles a module with javac, and lists the places at which its authors used a name."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from benchmarks.client.process import ServerProcess
from benchmarks.errors import BenchmarkError
from benchmarks.files import write_files
from benchmarks.tokens import is_name

# The compilations are short, so the JVM's optimising compiler would cost more than it saves.
JAVA = ["java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")  # javac's offsets count these twice


@dataclass(eq=False)
class SourceFile:
    path: Path
    text: str
    class_path: str
    release: str  # javac's --release, or empty
    packages: set[str]  # those that it sees, and their prefixes
    bodies: list[tuple[int, int]] = field(default_factory=list)  # of the outermost methods
    places: list["Place"] = field(default_factory=list)


class Place(NamedTuple):
    """One use of a name. The numbers are offsets in the file's text."""

    file: SourceFile
    name: str
    start: int
    qualifier_start: int  # of `a.b` in `a.b.name`
    takes_types: bool  # false after an expression and a dot
    type: str  # the qualified name, if the name is a type's
    slot: str  # what a probe is put in as: expression, statement, name, reference, constant or argument
    slot_start: int
    slot_end: int


class Diagnostic(NamedTuple):
    offset: int
    code: str
    message: str


class Compiler:
    def __init__(self, judge: ServerProcess, scratch: Path) -> None:
        self._judge, self._scratch = judge, scratch

    def build(self, folder: Path, libraries: Sequence[str], release: str = "") -> list[SourceFile]:
        """Compiles the Java files under `folder`. Their class path then starts with their classes."""
        classes = write_files(self._scratch / folder.name / "classes", {})
        class_path = os.pathsep.join([str(classes), *libraries])
        packages: set[str] = set()
        copies = {}
        for path in sorted(it for it in folder.rglob("*.java") if it.name != "module-info.java"):
            text = text_for_javac(path)
            copy = classes.parent / path.relative_to(folder)
            write_files(copy.parent, {copy.name: text})
            copies[str(copy)] = SourceFile(path, text, class_path, release, packages)
        for row in ask(self._judge, "build", class_path, release, *copies) if copies else ():
            match row:
                case ["error", _, _, message]:
                    raise BenchmarkError(
                        f"it does not compile: {message.replace(str(classes.parent), str(folder))}"
                    )
                case ["package", name]:
                    packages.update(name[: end.start()] for end in re.finditer(r"\.|$", name))
                case ["file", name]:
                    file = copies[name]
                case ["body", start, end]:
                    file.bodies.append((int(start), int(end)))
                case ["place", name, start, qualifier, takes_types, type_name, slot, first, last]:
                    if is_name(name) and file.text.startswith(name, int(start)):
                        where = int(start), int(qualifier), takes_types == "true"
                        file.places.append(Place(file, name, *where, type_name, slot, int(first), int(last)))
        return list(copies.values())

    def errors(self, file: SourceFile, text: str) -> list[Diagnostic]:
        """What javac would say if `text` were the file's content."""
        folder = write_files(self._scratch / "probe", {file.path.name: text})
        rows = ask(self._judge, "check", file.class_path, file.release, str(folder / file.path.name))
        return [Diagnostic(int(offset), code, message) for _, offset, code, message in rows]


def text_for_javac(path: Path) -> str:
    return _ASTRAL.sub("x", path.read_text("utf-8-sig", "replace"))


def ask(judge: ServerProcess, *fields: str) -> list[list[str]]:
    """Sends a line of tab-separated fields, and reads such lines up to an empty one."""
    requests, answers = judge.process.stdin, judge.process.stdout
    assert requests and answers
    requests.write("\t".join(fields).encode() + b"\n")
    requests.flush()
    rows = []
    while (line := answers.readline()) != b"\n":
        if not line:
            raise BenchmarkError("javac ended; it must be of JDK 17 or later")
        rows.append(line.decode().removesuffix("\n").split("\t"))
    return rows


@contextmanager
def running_compiler(scratch: Path) -> Iterator[Compiler]:
    with ServerProcess([*JAVA, str(Path(__file__).with_name("Judge.java"))], os.environ) as judge:
        yield Compiler(judge, scratch)
