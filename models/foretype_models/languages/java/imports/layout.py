"""Finds where a new import goes, following the layout that the file already has."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from foretype_models.languages.java.lexer import TOKEN, scan
from foretype_models.text.brackets import depths
from foretype_models.text.lines import newline_of
from foretype_models.text.symbols import Import
from foretype_models.text.tokens import is_name

_BLANK_LINE = re.compile(r"(?>\r\n?|\n)[ \t]*[\r\n]")
_REST_OF_LINE = re.compile(r"(?:[ \t;]|/\*(?:(?!\*/)[^\r\n])*\*/)*+(?://[^\r\n]*)?(?=[\r\n]|\Z)")
_LICENCE = re.compile("copyright|licen[cs]e", re.IGNORECASE)
_NOTICE = re.compile(r"[\s/*]*+(?:copyright|licen[cs]ed|spdx-|\(c\)|©)", re.IGNORECASE)
_GRANT = re.compile(
    r"copyright (?:\(c\)|©|\d{4})|all rights reserved|spdx-license"
    r"|under (?:the |an? )[^\r\n]{0,60}licen[cs]e",
    re.IGNORECASE,
)
_LAUNCHER_LINE = re.compile(
    r"#!|//+ ?/?usr/bin/|//+/bin/|//[A-Z][A-Z_0-9]+(?::\w+)?(?<!TODO)(?<!FIXME)(?:\s|$)"
)
_JDK_ROOTS = ("java", "javax")


class _Statement(NamedTuple):
    kind: str  # `package`, `import`, `import static` or `import module`
    name: str
    start: int
    end: int


def import_insertion(text: str, new: Import) -> tuple[int, str]:
    """The character offset at which to add the import, and the text to put there."""
    newline = newline_of(text)
    kind, name = "import static" if new.static else "import", new.name + ".*" * new.wildcard
    line = f"{kind} {name};"
    head = _statements(text)
    imports = [it for it in head if it.kind != "package"]
    if alike := [it for it in imports if it.kind == kind]:
        neighbours = _neighbours(text, alike, name)
        if earlier := [it for it in neighbours if it.name <= name]:
            return _end_of_line(text, earlier[-1].end), newline + line
        return neighbours[0].start, line + newline
    if imports and new.static:
        return imports[0].start, line + 2 * newline
    above = head[-1].end if head else _end_of_header(text)
    if not above:
        return int(text.startswith("\ufeff")), line + 2 * newline
    at = _end_of_line(text, above)
    is_spaced = _BLANK_LINE.match(text, at) or not text[at : at + 3].strip("\r\n")
    return at, 2 * newline + line + ("" if is_spaced else newline)


def _neighbours(text: str, imports: list[_Statement], name: str) -> list[_Statement]:
    """The imports to sort the new one among: its closest relative's group, if that is in order."""
    kinships = [_kinship(it.name, name) for it in imports]
    closest = max(kinships)
    relatives = [it for it, kinship in zip(imports, kinships, strict=True) if kinship == closest]
    nearest = max((it for it in relatives if it.name <= name), key=lambda it: it.name, default=relatives[0])
    groups = [[imports[0]]]
    for statement in imports[1:]:
        if _BLANK_LINE.search(text, groups[-1][-1].end, statement.start):
            groups.append([])
        groups[-1].append(statement)
    group = next(it for it in groups if nearest in it)
    return group if group == sorted(group, key=lambda it: it.name) else [nearest]


def _kinship(name: str, other: str) -> tuple[int, bool]:
    parts, other_parts = name.split("."), other.split(".")
    shared = 0
    while shared < min(len(parts), len(other_parts)) and parts[shared] == other_parts[shared]:
        shared += 1
    return shared, (parts[0] in _JDK_ROOTS) == (other_parts[0] in _JDK_ROOTS)


@lru_cache(maxsize=2)  # each item of a list asks about the same text
def _statements(text: str) -> list[_Statement]:
    return list(_head(text))


def _head(text: str) -> Iterator[_Statement]:
    """The package and import statements, also those that still lack their semicolon."""
    tokens, nothing = scan(text), ("", 0, 0)
    token, start, end = next(tokens, nothing)
    while token in ("package", "import", ";", "@"):
        kind, name, first, last = token, "", start, end
        token, start, end = next(tokens, nothing)
        if kind == ";":
            continue
        if kind == "import" and token in ("static", "module") and text[end : end + 1] != ".":
            kind = f"import {token}"
            token, start, end = next(tokens, nothing)
        while token == "." or (name[-1:] in ("", ".") and token and (token == "*" or is_name(token))):
            name, last = name + token, end
            token, start, end = next(tokens, nothing)
        if kind != "@":
            yield _Statement(kind, name, first, end if token == ";" else last)
        if kind == "@" and token == "(":  # in package-info.java, annotations come before the package
            for _, depth in depths((each[0] for each in tokens), "()"):
                if depth < 0:
                    break
            token, start, end = next(tokens, nothing)


def _end_of_header(text: str) -> int:
    """The end of the leading comments, without the one that documents the first type."""
    end, in_notice = 0, False
    for match in TOKEN.finditer(text):
        if match.lastgroup != "comment":
            break
        is_licence = match["comment_end"] and _LICENCE.search(match[0]) and not match[0].startswith("/**")
        # A doc comment with tags documents the type, whatever else it says.
        is_grant = _GRANT.search(match[0]) and not (match[0].startswith("/**") and "@" in match[0])
        in_notice = bool(_NOTICE.match(match[0]) or is_grant) or (in_notice and match[0].startswith("//"))
        is_set_off = _BLANK_LINE.match(text, _end_of_line(text, match.end()))
        if is_licence or in_notice or is_set_off or _LAUNCHER_LINE.match(match[0]):
            end = match.end()
        in_notice &= match[0].startswith("//") and not is_set_off
    return end


def _end_of_line(text: str, at: int) -> int:
    """Past a trailing comment, but not past more code."""
    return rest.end() if (rest := _REST_OF_LINE.match(text, at)) else at
