"""Recognises a name that refers to another file, and the class that it belongs to if it is a field."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from foretype_models.languages.names.index import NameIndex, Owner
from foretype_models.languages.names.table import REFERENCES, Reference
from foretype_models.text.language import Language
from foretype_models.text.pieces import pieces_of
from foretype_models.text.source_file import stem_of

_LONGEST_LEAD, _REACH = 160, 20_000  # characters of the line, and of the text on either side
_TAG = re.compile(r"""<(/?)([\w:.-]++)((?:[^<>"]++|"[^"<]*+")*+)>""")
_WORD = re.compile(r"\w++(?:\.\w++)*+")


class Mention(NamedTuple):
    """A name that is written, or being written, at `text[start:end]`."""

    reference: Reference
    kind: str
    text: str
    start: int
    end: int
    qualifier: str  # the word before its dot

    def owners(self, index: NameIndex, key: str) -> set[Owner]:
        """The classes that its qualifier or an enclosing element names."""
        above = self.text[max(self.start - _REACH, 0) : self.start]
        if not self.qualifier:
            return index.owners_named(_enclosing(above, self.reference.owner), key)
        loops = re.findall(rf"\b{self.qualifier}\b\s*(?::|\sin\s)[\s${{]*+(?:\w+\.)*(\w+)", above)
        return index.owners_named([self.qualifier], key) or index.owners_named(loops[-1:], key)

    def owners_nearby(self, index: NameIndex, key: str) -> set[Owner]:
        """The classes that the text around it names, or the start of the file's name does."""
        words = set(_WORD.findall(self.text, max(self.start - _REACH, 0), self.end + _REACH))
        qualifiers = {it.partition(".")[0] for it in words}
        pieces = pieces_of(stem_of(key) or "_")
        stems = ("".join(pieces[:count]) for count in range(1, len(pieces) + 1))
        return index.owners_named({*words, *qualifiers, *stems}, key)


def mentions_before(text: str, end: int, language: Language) -> Iterator[Mention]:
    """Each way to read the text up to an offset as ending with a reference, or with the start of one."""
    first = max(end - _LONGEST_LEAD, 0)
    first = max(text.rfind("\n", first, end) + 1, text.rfind("\r", first, end) + 1, first)
    line = text[first:end]
    for reference, pattern in _patterns(language.name):
        if found := pattern.search(line):
            groups = found.groupdict("")
            kind, start = groups.get("kind", reference.kind), first + found.start("name")
            yield Mention(reference, kind, text, start, end, groups.get("owner", ""))


@cache
def _patterns(language: str) -> list[tuple[Reference, re.Pattern[str]]]:
    return [
        (it, re.compile(rf"(?:{it.before})(?P<name>{it.name})\Z"))
        for it in REFERENCES
        if language in it.languages
    ]


def _enclosing(above: str, attributes: str) -> list[str]:
    """The value of such an attribute in the innermost open element that has one."""
    if not attributes:
        return []
    elements: list[tuple[str, str]] = []
    for is_closing, name, rest in _TAG.findall(above):
        if not is_closing and not rest.endswith("/"):
            elements.append((name, rest))
        elif is_closing and name in dict(elements):
            while elements.pop()[0] != name:  # HTML leaves some unclosed
                pass
    pattern = re.compile(rf'\s(?:{attributes})="(?:\$\{{)?([\w.$]+)')
    return [found[1] for _, rest in elements if (found := pattern.search(rest))][-1:]
