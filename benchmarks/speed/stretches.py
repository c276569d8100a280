"""What is typed: statements cut out of the project's files, and the keys that put them back."""

import itertools
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from benchmarks.errors import BenchmarkError
from benchmarks.speed.sources import Sources
from benchmarks.tokens import WORD, is_name, lex, scan

_LINES = range(2, 5)
_MOST_KEYS = 80
_KEY = re.compile(r"\n[ \t]*|.")  # Enter indents the new line
_PROBE_LETTERS = 2
_PROBE_REACH = 100  # tokens above the cursor


class Key(NamedTuple):
    text: str
    opens_list: bool
    trigger: str | None
    name: str | None  # that the list should hold; None for a keyword, and once the name is complete


@dataclass(frozen=True)
class Stretch:
    file: str
    above: str
    text: str
    below: str

    def keys(self) -> list[Key]:
        """Editors ask for a list at each letter of a word and after a trigger, but not in literals."""
        asked: dict[int, tuple[str | None, str | None]] = {}  # by the cursor's offset after the key
        for (token, start, end), (following, _, _) in itertools.pairwise(_spans(self.text)):
            if WORD.fullmatch(token):
                for cursor in range(start + 1, end + 1):
                    asked[cursor] = None, token if is_name(token) and cursor < end else None
            elif token in (".", "@", "::"):
                asked[end] = token[-1], following if is_name(following) else None
        return [
            Key(key[0], key.end() in asked, *asked.get(key.end(), (None, None)))
            for key in _KEY.finditer(self.text)
        ]


class Probe(NamedTuple):
    """A variable declared just above, half typed. A server needs no dependency to know it."""

    place: Stretch  # the cursor is at the end of `above`
    name: str


def choose_stretches(sources: Sources, seed: int) -> Iterator[Stretch]:
    """Endless. It goes round a tenth of the files, so that no more need be kept out of the workspace."""
    chance = random.Random(seed)
    shuffled = chance.sample(sorted(sources), len(sources))
    found = filter(None, (list(_stretches_of(name, sources[name])) for name in shuffled))
    hosts = list(itertools.islice(found, max(len(sources) // 10, 1)))
    if not hosts or len(sources) < 2:
        raise BenchmarkError("the project needs two Java files or more, and a method with two statements")
    return (chance.choice(host) for host in itertools.cycle(hosts))


def take_keys(stretches: Iterable[Stretch], least: int) -> list[Stretch]:
    taken = []
    for stretch in stretches:
        taken.append(stretch)
        least -= len(stretch.keys())
        if least <= 0:
            break
    return taken


def find_probe(stretches: Sequence[Stretch]) -> Probe:
    for stretch in stretches:
        tokens = lex(stretch.above)[-_PROBE_REACH:]
        declared = {
            name
            for before, name, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
            if is_name(name) and _ends_type(before) and after in ("=", ",", ")")
        }
        before = ";"
        for token, start, _ in _spans(stretch.text):
            is_use = before not in (".", "::") and not _ends_type(before)
            if token in declared and is_use and len(token) > _PROBE_LETTERS:
                typed = stretch.text[: start + _PROBE_LETTERS]
                return Probe(replace(stretch, above=stretch.above + typed, text=""), token)
            before = token
    raise BenchmarkError("no chosen statement uses a variable declared just above it: try another --seed")


def _spans(text: str) -> Iterator[tuple[str, int, int]]:
    return ((token[0], *token.span()) for token in scan(text))


def _ends_type(token: str) -> bool:
    return is_name(token) or token in (">", "]", "boolean", "char", "double", "int", "long")


def _stretches_of(file: str, text: str) -> Iterator[Stretch]:
    """Whole statements on consecutive lines. They hold no brace, since an editor would close that itself."""
    depth, before = 0, ""
    starts: list[int] = []  # of the statements since the last brace
    for token, start, end in _spans(text):
        if token in ("{", "}"):
            depth, starts = depth + (1 if token == "{" else -1), []
        elif depth >= 2 and before in (";", "{", "}") and _starts_line(text, start):
            starts.append(start)
        elif token == ";" and text.startswith("\n", end):
            for first in reversed(starts[-max(_LINES) :]):
                if _is_typable(text[first:end]):
                    yield Stretch(file, text[:first], text[first:end], text[end:])
                    break
        before = token


def _starts_line(text: str, offset: int) -> bool:
    return not text[text.rfind("\n", 0, offset) + 1 : offset].strip(" \t")


def _is_typable(text: str) -> bool:
    is_plain = text.isascii() and not any(mark in text for mark in ("//", "/*", '"""', "\n\n"))
    is_whole = text.count("(") == text.count(")")
    return is_plain and is_whole and text.count("\n") + 1 in _LINES and len(_KEY.findall(text)) <= _MOST_KEYS
