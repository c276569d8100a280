"""Reads a module declaration: the text of a module-info.java."""

from itertools import takewhile

from foretype_models.languages.java.syntax.declarations import Module
from foretype_models.text.tokens import is_name


def module_start(tokens: list[str]) -> int | None:
    """The position of the brace that opens a module's body, if these tokens declare a module."""
    if "module" not in tokens or "{" not in tokens:
        return None
    at = len(tokens) - 1 - tokens[::-1].index("{")
    name = list(takewhile(lambda token: token == "." or is_name(token), reversed(tokens[:at])))
    is_dotted = len(name) > 1 and "module" in name[1:] and set(name[1 : name.index("module", 1) : 2]) <= {"."}
    return at if is_dotted and not {"class", "interface", "enum", "record"} & set(tokens[:at][-4:]) else None


def read_module(tokens: list[str]) -> Module | None:
    brace = module_start(tokens)
    if brace is None:
        return None
    start = brace - 1
    while tokens[start - 1] == ".":
        start -= 2
    exports, transitive = [], []
    for keyword, *words in filter(None, map(str.split, " ".join(tokens[brace + 1 :]).split(";"))):
        if keyword == "exports" and "to" not in words[1::2]:
            exports.append("".join(words))
        elif keyword == "requires" and "transitive" in words[:2]:
            transitive.append("".join(it for it in words if it not in ("transitive", "static")))
    return Module("".join(tokens[start:brace]), tuple(exports), tuple(transitive))
