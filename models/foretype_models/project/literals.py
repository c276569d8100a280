"""The literals that several files of a project share. They are kept in memory only."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from foretype_models.project.credentials import may_be_credential
from foretype_models.text.lexer import QUOTED
from foretype_models.text.quoting import without_doubtful_quoting

_LONGEST = 120  # characters
_LITERAL = re.compile(rf"{QUOTED.pattern}|(?P<number>(?<![\w.$])\d[\w.]*)", re.DOTALL)
_WORD = re.compile(r"[^\W\d][\w$]*")
_LEAST_FILES = 2
_MOST_OFFERED, _MOST_READ = 8, 300


def is_whole(literal: str) -> bool:
    """Whether a literal can be offered: it is short, closed, on one line, and was decoded rightly."""
    if len(literal) > _LONGEST or "\ufffd" in literal:
        return False
    match = QUOTED.match(literal)
    return not match or bool(match["string_end"] or match["char_end"])


class FileLiterals(NamedTuple):
    words_before: dict[str, set[str]]  # for each literal, the last word before each of its uses
    credentials: set[str]

    @staticmethod
    def of(text: str) -> "FileLiterals":
        text, found = without_doubtful_quoting(text), FileLiterals({}, set())
        word, code_start = "", 0
        for match in _LITERAL.finditer(text):
            (start, end), literal = match.span(), match[0]
            word = (_WORD.findall(text, max(code_start, start - 60), start) or [word])[-1]
            code_start = end
            if match.lastgroup != "comment" and is_whole(literal):
                found.words_before.setdefault(literal, set()).add(word)
                if may_be_credential(text, start, end):
                    found.credentials.add(literal)
        return found


class SharedLiteral(NamedTuple):
    files: int
    files_after_word: int  # those in which it follows the word before the cursor


class ProjectLiterals:
    """What may be a credential in any one file is offered from none."""

    def __init__(self, files: Mapping[str, FileLiterals]) -> None:
        self._by_file = dict(files)
        credentials = set[str]().union(*(it.credentials for it in files.values()))
        counts = Counter(literal for it in files.values() for literal in it.words_before)
        self._files = {it: n for it, n in counts.items() if n >= _LEAST_FILES and it not in credentials}
        self._sorted = sorted(self._files)
        self._after: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for file in files.values():
            for literal in file.words_before.keys() & self._files.keys():
                for word in file.words_before[literal]:
                    self._after[word][literal] += 1

    def likely(self, starts: tuple[str, ...], word: str, key: str) -> dict[str, SharedLiteral]:
        """Some that begin with one of `starts` and may follow `word`. The file `key` does not count."""
        own = self._by_file[key].words_before if key in self._by_file else {}
        after = self._after.get(word, Counter())
        pool = {literal for literal in after if literal.startswith(starts)}
        if len(starts[0]) > 1:
            first = bisect_left(self._sorted, starts[0])
            pool.update(it for it in self._sorted[first : first + _MOST_READ] if it.startswith(starts))
        counted = {
            it: SharedLiteral(self._files[it] - (it in own), after[it] - (word in own.get(it, ())))
            for it in pool
        }
        shared = (it for it in counted if counted[it].files >= _LEAST_FILES)
        best = sorted(shared, key=lambda it: (-counted[it].files_after_word, -counted[it].files, it))
        return {it: counted[it] for it in best[:_MOST_OFFERED]}
