"""Makes up conventional names for something that is being declared. Never for a use of a name."""

from itertools import takewhile

from foretype_models.experts.context import CompletionContext
from foretype_models.java.syntax.declarations import TypeRef
from foretype_models.java.syntax.source_text import stem_of
from foretype_models.java.types.semantic_context import SemanticContext
from foretype_models.text.lexer import is_name
from foretype_models.text.pieces import capitalised, pieces_of


def generate_names(context: CompletionContext) -> list[str]:
    semantics, above, key = context.semantics, context.above, context.query.key
    if semantics.place == "import":
        return _next_in_package(above, key)
    if above and above[-1] in ("class", "interface", "enum", "record") and above[-2:-1] != ["."]:
        return [stem for stem in [stem_of(key)] if stem.isidentifier()]
    if semantics.declaring is None:
        return []
    declared = semantics.declaring
    generated_names = _tails(declared.name)
    if declared.dimensions:
        generated_names = [_plural(name) for name in generated_names]
    for argument in declared.arguments[-1:]:
        tails = _tails(argument.name)
        generated_names += [
            *map(_plural, tails),
            *(tail + capitalised(generated_names[-1]) for tail in tails[:1] if generated_names),
        ]
    if semantics.place == "members":
        generated_names += _accessors(semantics, declared)
    elif semantics.place == "parameters":
        method = next((above[at - 1] for at in range(len(above) - 1, 0, -1) if above[at] == "("), "")
        generated_names += _tails(method)[1:2]
    return [name for name in generated_names if name.isidentifier() and is_name(name)]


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


def _accessors(semantics: SemanticContext, returned: TypeRef) -> list[str]:
    verb = {"void": "set", "boolean": "is"}.get(returned.name, "get")
    accessors = [
        verb + capitalised(name)
        for name in semantics.nearby
        if (visible := semantics.names[name]).origin == "own"
        and (field := visible.symbols[0]).kind == "field"
        and not field.static
        and (verb == "set" or field.type == returned)
    ]
    return [name for name in accessors if name not in semantics.names][:8]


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
