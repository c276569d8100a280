"""Makes up conventional names for something that is being declared. Never for a use of a name."""

from collections.abc import Iterable
from itertools import islice, takewhile

from foretype_models.errors import TooDeepError
from foretype_models.experts.context import CompletionContext
from foretype_models.languages.java.context import semantics_at, types_at
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.semantic_context import SemanticContext
from foretype_models.text.name_forms import plural, singular, split_accessor
from foretype_models.text.pieces import camel_case, capitalised, pieces_of
from foretype_models.text.source_file import stem_of
from foretype_models.text.tokens import START, is_name
from foretype_models.text.typed_tokens import TypedTokens
from foretype_models.text.written_types import PRIMITIVES

_MOST_RECEIVERS, _MOST_GETTERS, _MOST_BELOW = 5, 12, 5
_LOOK_AHEAD = 150  # tokens


def generate_names(context: CompletionContext) -> list[str]:
    semantics, above, key = semantics_at(context), context.above, context.query.key
    if semantics.place == "import":
        return _next_in_package(above, key)
    if above and above[-1] in ("class", "interface", "enum", "record") and above[-2:-1] != ["."]:
        return [stem for stem in [stem_of(key)] if stem.isidentifier()]
    if semantics.declaring is None:
        return []
    declared = semantics.declaring
    generated_names = _tails(declared.name)
    if declared.dimensions:
        generated_names = [plural(name) for name in generated_names]
    for argument in declared.arguments[-1:]:
        tails = _tails(argument.name)
        generated_names += [
            *map(plural, tails),
            *(tail + capitalised(generated_names[-1]) for tail in tails[:1] if generated_names),
        ]
    if semantics.place == "parameters":
        method = next((above[at - 1] for at in range(len(above) - 1, 0, -1) if above[at] == "("), "")
        generated_names += _tails(method)[1:2]
    generated_names += _variants(declared, generated_names[:1], above, semantics)
    return _usable(generated_names)


def names_after_members(context: CompletionContext) -> list[str]:
    """`title` for a `String` if a variable has `getTitle()`; or `testParse` for a tested `parse`."""
    semantics, analysis = semantics_at(context), semantics_at(context).analysis
    if not (semantics.declaring and analysis):
        return []
    if semantics.place == "members":
        return _usable(_untested(context)) if semantics.declaring.name == "void" else []
    try:
        return _after_getters(semantics, analysis.inference, simple_name(semantics.declaring.name))
    except TooDeepError:
        return []


def _after_getters(semantics: SemanticContext, inference: TypeInference, wanted: str) -> list[str]:
    owners = [inference.environment.owner(inference.code.end).qualified_name]
    for name in semantics.nearby[:_MOST_RECEIVERS]:
        symbol = semantics.names[name].symbols[0]
        if symbol.type and symbol.kind != "method":
            owners.append(inference.environment.qualify(symbol.type, inference.code.end).name)
    getters = (
        name
        for owner in dict.fromkeys([*owners[1:], owners[0]])
        for name, (member, *_) in inference.members.table(owner).items()
        if split_accessor(name)[0] and member.symbol.type and simple_name(member.symbol.type.name) == wanted
    )
    names = (tail for getter in islice(getters, _MOST_GETTERS) for tail in _tails(getter)[1:2])
    return _usable(name for name in names if name not in semantics.nearby[:_MOST_RECEIVERS])


def _untested(context: CompletionContext) -> list[str]:
    stem, types = stem_of(context.query.key), types_at(context.query)
    tested = stem.removesuffix("s").removesuffix("Test").removeprefix("Test")
    declared = next(filter(None, map(types.find, types.named(tested))), None) if "Test" in stem else None
    methods = (
        (it.name for it in declared.members if it.kind == "method" and it.access != "private")
        if declared
        else ()
    )
    names = dict.fromkeys(f"test{capitalised(name)}" for name in methods)
    return [name for name in names if name not in semantics_at(context).names][:_MOST_GETTERS]


def _variants(declared: TypeRef, first: list[str], above: list[str], semantics: SemanticContext) -> list[str]:
    """A constant's spelling; or else initials, the first piece, and a number if the plain name is taken."""
    if declared.name in PRIMITIVES:
        return []
    pieces = pieces_of(simple_name(declared.name) or "_")
    if semantics.place == "members":
        return ["_".join(pieces).upper(), pieces[-1].upper()] if "static" in above[-6:] else []
    numbered = (f"{name}{number}" for name in first if name in semantics.names for number in range(2, 10))
    free = islice((name for name in numbered if name not in semantics.names), 1)
    return ["".join(piece[0] for piece in pieces), pieces[0], *free]


def _usable(names: Iterable[str]) -> list[str]:
    return [name for name in dict.fromkeys(names) if name.isidentifier() and is_name(name)]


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


def missing_accessors(context: CompletionContext) -> list[str]:
    """For a method that is being declared, the accessors with its result type that the class lacks."""
    semantics, returned = semantics_at(context), semantics_at(context).declaring
    if not returned or semantics.place != "members":
        return []
    verb = {"void": "set", "boolean": "is"}.get(returned.name, "get")
    accessors = [
        name if verb == pieces_of(name)[0] == "is" else verb + capitalised(name)
        for name in semantics.nearby
        if (visible := semantics.names[name]).origin == "own"
        and (field := visible.symbols[0]).kind == "field"
        and not field.static
        and (verb == "set" or field.type == returned)
    ]
    return [name for name in accessors if name not in semantics.names][:8]


def element_names(context: CompletionContext) -> list[str]:
    """`child` for a `Node`, if a `List<Node>` named `children` is in scope."""
    semantics = semantics_at(context)
    if not semantics.declaring or semantics.place == "members":
        return []
    wanted = simple_name(semantics.declaring.name)
    plurals = (
        semantics.names[name].symbols[0] for name in semantics.nearby if name[0].islower() and singular(name)
    )
    holders = (it.name for it in plurals if it.type and _holds(it.type, wanted))
    return _usable(singular(camel_case(split_accessor(name)[1])) for name in holders)


def names_used_below(context: CompletionContext) -> list[str]:
    """The first names that the code below uses as variables, and that nothing declares."""
    if not semantics_at(context).declaring:
        return []
    below = TypedTokens([START, *context.below[:_LOOK_AHEAD], START])
    tokens, found = below.tokens, []
    for at in range(1, len(tokens) - 1):
        is_element = tokens[at - 1] in ("(", ",") and tokens[at + 1] == "="  # of an annotation
        is_bare = tokens[at - 1] not in (".", "::") and tokens[at + 1] not in ("(", "->") and not is_element
        if is_bare and tokens[at][0].islower() and not below.declarations[at]:
            found.append(tokens[at])
    return [name for name in _usable(found) if name not in semantics_at(context).names][:_MOST_BELOW]


def _holds(collection: TypeRef, element: str) -> bool:
    held = (collection,) if collection.dimensions else collection.arguments
    return any(element in ("var", simple_name(each.name)) for each in held)


def _tails(type_name: str) -> list[str]:
    """`HttpUrlParser` gives httpUrlParser, urlParser and parser."""
    pieces = pieces_of(type_name.rpartition(".")[2] or "_")
    starts = dict.fromkeys([0, 1, len(pieces) - 2, len(pieces) - 1])
    return [camel_case(pieces[at:]) for at in starts if 0 <= at < len(pieces)]
