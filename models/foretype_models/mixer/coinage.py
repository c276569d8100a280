"""Names that convention suggests for something being declared. Nothing is ever coined for a use."""

import posixpath
from itertools import takewhile

from foretype_models.java.declarations import TypeRef
from foretype_models.java.situation import Situation
from foretype_models.lexer import is_name
from foretype_models.pieces import capitalised, pieces_of


def coin(situation: Situation, above: list[str], key: str) -> list[str]:
    if situation.place == "import":
        return _next_in_package(above, key)
    if above and above[-1] in ("class", "interface", "enum", "record") and above[-2:-1] != ["."]:
        return [stem for stem in [stem_of(key)] if stem.isidentifier()]
    if situation.declaring is None:
        return []
    declared = situation.declaring
    coined = _tails(declared.name)
    if declared.dimensions:
        coined = [_plural(name) for name in coined]
    for argument in declared.arguments[-1:]:
        tails = _tails(argument.name)
        coined += [*map(_plural, tails), *(tail + capitalised(coined[-1]) for tail in tails[:1] if coined)]
    if situation.place == "members":
        coined += _accessors(situation, declared)
    elif situation.place == "parameters":
        method = next((above[at - 1] for at in range(len(above) - 1, 0, -1) if above[at] == "("), "")
        coined += _tails(method)[1:2]
    return [name for name in coined if name.isidentifier() and is_name(name)]


def stem_of(key: str) -> str:
    return posixpath.basename(key).removesuffix(".java")


def _next_in_package(above: list[str], key: str) -> list[str]:
    """The file's folders spell its package."""
    line = list(takewhile(lambda token: token not in ("package", ";"), reversed(above)))[::-1]
    if above[-len(line) - 1 :][:1] != ["package"] or len(line) % 2:
        return []
    folders, written = key.split("/")[:-1], line[::2]
    for start in range(len(folders) - len(written)):
        is_source_root = folders[start - 1 : start] in (["java"], ["src"]) and "java" not in folders[start:]
        if (written or is_source_root) and folders[start : start + len(written)] == written:
            return [name for name in [folders[start + len(written)]] if name.isidentifier()]
    return []


def _accessors(situation: Situation, returned: TypeRef) -> list[str]:
    verb = {"void": "set", "boolean": "is"}.get(returned.name, "get")
    accessors = [
        verb + capitalised(name)
        for name in situation.nearby
        if (visible := situation.names[name]).origin == "own"
        and (field := visible.symbols[0]).kind == "field"
        and not field.static
        and (verb == "set" or field.type == returned)
    ]
    return [name for name in accessors if name not in situation.names][:8]


def _tails(type_name: str) -> list[str]:
    """`HttpUrlParser` gives httpUrlParser, urlParser and parser."""
    pieces = pieces_of(type_name.rpartition(".")[2] or "_")
    starts = dict.fromkeys([0, 1, len(pieces) - 2, len(pieces) - 1])
    return [
        pieces[at] + "".join(map(capitalised, pieces[at + 1 :])) for at in starts if 0 <= at < len(pieces)
    ]


def _plural(name: str) -> str:
    if name.endswith("y") and name[-2:-1] not in "aeou":
        return name[:-1] + "ies"
    return name + ("es" if name.endswith(("s", "x", "ch", "sh")) else "s")
