"""Makes edits in a copy of a file, so that the binder can say what they would mean."""

from collections.abc import Sequence

from foretype_models.completion.next_edit.rule import Site, imports_of, with_sites
from foretype_models.languages.java.imports.layout import import_insertion
from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.next_edit.source import JavaSource
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.text.symbols import Import
from foretype_models.text.tokens import is_name


def applied(text: str, sites: Sequence[Site]) -> tuple[str, list[int]]:
    """The text with these sites and their imports, and the offset in it at which each site starts."""
    text, starts = with_sites(text, sites)
    for imported in imports_of(sites):
        at, line = import_insertion(text, imported)
        text, starts = text[:at] + line + text[at:], [it + len(line) * (it >= at) for it in starts]
    return text, starts


def missing_imports(source: JavaSource, code: str, origin: JavaSource) -> tuple[Import, ...]:
    """What a file must import for code that was written in the file `origin`."""
    found, tokens = [], lex(code)
    for before, name in zip(["", *tokens], tokens, strict=False):
        if origin.key != source.key and before != "." and is_name(name) and name not in source.tokens:
            there, here = origin.binder.resolver, source.binder.resolver
            single = [it for it in there.outline.imports if not it.wildcard and simple_name(it.name) == name]
            meant = there.type_named(name, there.file)
            if not meant or meant != here.type_named(name, here.file):
                found += single or ([Import(meant)] if meant and "." in meant else [])
    return tuple(dict.fromkeys(found))
