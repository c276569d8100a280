"""The members that Lombok adds to a type."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from foretype_models.languages.java.syntax.declarations import Access, Accessor, Parameter, Symbol, TypeRef
from foretype_models.languages.java.syntax.headers import Header
from foretype_models.languages.java.syntax.lombok_names import LombokConfig, named, without_prefix
from foretype_models.text.name_forms import singular
from foretype_models.text.symbols import Import

_LOGGER_OF = {
    "Slf4j": "org.slf4j.Logger",
    "XSlf4j": "org.slf4j.ext.XLogger",
    "Log": "java.util.logging.Logger",
    "Log4j": "org.apache.log4j.Logger",
    "Log4j2": "org.apache.logging.log4j.Logger",
    "CommonsLog": "org.apache.commons.logging.Log",
    "JBossLog": "org.jboss.logging.Logger",
    "Flogger": "com.google.common.flogger.FluentLogger",
    "CustomLog": "?",
}
_UNDERSTOOD = frozenset(_LOGGER_OF).union(
    ("Getter", "Setter", "Data", "Value", "Builder", "Default", "With", "Singular", "ToString", "NonNull"),
    ("EqualsAndHashCode", "Include", "Exclude", "SneakyThrows", "Synchronized", "Generated", "NonFinal"),
    ("NoArgsConstructor", "AllArgsConstructor", "RequiredArgsConstructor", "Jacksonized", "Accessors"),
)
_PARTLY_UNDERSTOOD = frozenset(
    ("SuperBuilder", "Delegate", "FieldNameConstants", "FieldDefaults", "UtilityClass", "WithBy")
)
_STRING = re.compile(r"\$(\w*)\$")  # as `chunks` hands it on
_SETTER_PREFIX = re.compile(r"setterPrefix\s*=\s*\$(set|with|add)\$")
_RENAMING = re.compile(
    rf"Name\b|staticConstructor|(?!{_SETTER_PREFIX.pattern})setterPrefix|prefix\s*+=\s*+[^{{$]"
)
_DEFAULTS = LombokConfig()
_Field = tuple[Parameter, Mapping[str, str]]  # with the annotations that apply to it
_LEVELS: dict[str, Access] = {"PRIVATE": "private", "PROTECTED": "protected", "PACKAGE": "package"}


@dataclass
class Generated:
    members: list[Symbol] = field(default_factory=list)
    constructors: list[Symbol] = field(default_factory=list)
    builder_members: list[Symbol] = field(default_factory=list)
    builder_complete: bool = True
    complete: bool = True


def generated_by_lombok(owner: Header, body: Sequence[Header], imports: Sequence[Import]) -> Generated:
    generated = Generated()
    on_type = _lombok_annotations(owner.annotations, imports)
    annotated = [(header, _lombok_annotations(header.annotations, imports)) for header in body]
    every = [pair for found in (on_type, *(own for _, own in annotated)) for pair in found.items()]
    if not every:
        return generated
    # A name that only a string argument spells is unknown, as strings are never kept.
    generated.complete = all(name in _UNDERSTOOD and not _RENAMING.search(given) for name, given in every)
    generated.builder_complete = generated.complete
    this = TypeRef(owner.symbol.name, tuple(TypeRef(each.name) for each in owner.symbol.type_parameters))
    fields = _parameters_of(owner, imports)
    for header, own in annotated:
        symbol = header.symbol
        if symbol.kind == "field" and symbol.type:
            parameter = Parameter(symbol.name, symbol.type)
            effective = dict(own) if symbol.static else {**on_type, **own}
            effective["Accessors"] = f"{own.get('Accessors', '')} {on_type.get('Accessors', '')}"
            generated.members += _accessors(header, parameter, effective, this)
            fields += [] if symbol.static else [(parameter, effective)]
        elif symbol.kind == "method" and "Builder" in own:
            _add_builder(generated, symbol.type or this, _parameters_of(header, imports), own["Builder"])
    if "With" in on_type:
        for component in owner.symbol.parameters:
            wither = Symbol("", "method", this, (component,))
            generated.members.append(named(wither, Accessor("with", component.name), this, _DEFAULTS))
    for name, given in on_type.items():
        if name in ("Builder", "SuperBuilder"):
            _add_builder(generated, this, fields, given)
        elif name in _LOGGER_OF:
            logger = Symbol("", "field", TypeRef(_LOGGER_OF[name]), access="private", static=True)
            generated.members.append(named(logger, Accessor("log"), this, _DEFAULTS))
        elif name in ("AllArgsConstructor", "Value"):
            generated.constructors.append(
                Symbol(this.name, "method", parameters=tuple(it for it, _ in fields))
            )
    return generated


def _parameters_of(header: Header, imports: Sequence[Import]) -> list[_Field]:
    """A record's components or a method's parameters, which a builder treats as fields."""
    written = header.parameter_annotations
    return [(it, _lombok_annotations(written.get(it.name, {}), imports)) for it in header.symbol.parameters]


def _lombok_annotations(annotations: Mapping[str, str], imports: Sequence[Import]) -> dict[str, str]:
    found = {}
    for written, arguments in annotations.items():
        first, simple = written.partition(".")[0], written.rpartition(".")[2]
        source = next((each.name for each in imports if each.name.endswith("." + first)), "")
        if not source and (simple in _UNDERSTOOD or simple in _PARTLY_UNDERSTOOD):
            source = next((e.name for e in imports if e.wildcard and e.name.startswith("lombok")), "")
        if first == "lombok" or source.startswith("lombok"):
            found[simple] = arguments
    return found


def _style(name: str, annotations: Mapping[str, str]) -> Accessor:
    """What `@Accessors` says about a field. Its strings are compared with the field's name, never kept."""
    given = annotations.get("Accessors", "")
    fluent, chain = (re.search(rf"\b{key}\s*=\s*(true|false)", given) for key in ("fluent", "chain"))
    prefixes = re.search(r"prefix\s*=\s*(\{[^}]*\}|\S*)", given)
    stem = without_prefix(name, _STRING.findall(prefixes[1])) if prefixes else None
    return Accessor("get", name, stem, fluent and fluent[1] == "true", chain and chain[1] == "true")


def _accessors(
    header: Header, own: Parameter, annotations: Mapping[str, str], this: TypeRef
) -> Iterator[Symbol]:
    style, wanted = _style(own.name, annotations), []
    if annotations.keys() & {"Getter", "Data", "Value"}:
        wanted.append(("Getter", style, Symbol("", "method", own.type)))
    if annotations.keys() & {"Setter", "Data"} and "final" not in header.modifiers:
        wanted.append(("Setter", replace(style, role="set"), Symbol("", "method", None, (own,))))
    if "With" in annotations:
        wanted.append(("With", replace(style, role="with"), Symbol("", "method", this, (own,))))
    for annotation, accessor, symbol in wanted:
        level = annotations.get(annotation, "")
        access: Access = next((access for word, access in _LEVELS.items() if word in level), "public")
        symbol = replace(
            symbol, access=access, static=header.symbol.static, deprecated=header.symbol.deprecated
        )
        if "NONE" not in level and (symbol := named(symbol, accessor, this, _DEFAULTS)).name:
            yield symbol


def _add_builder(generated: Generated, built: TypeRef, fields: Sequence[_Field], arguments: str) -> None:
    if generated.builder_members:
        generated.complete = generated.builder_complete = False
        return
    builder = TypeRef(built.name.rpartition(".")[2] + "Builder")
    generated.members.append(Symbol("builder", "method", builder, static=True))
    generated.members.append(Symbol(builder.name, "class", builder, static=True))
    if re.search(r"toBuilder\s*=\s*true", arguments):
        generated.members.append(Symbol("toBuilder", "method", builder))
    verb = found[1] if (found := _SETTER_PREFIX.search(arguments)) else ""
    for own, annotations in fields:
        for accessor, parameters in _builder_methods(own, annotations, verb):
            method = named(Symbol("", "method", builder, parameters), accessor, builder, _DEFAULTS)
            generated.builder_members += [method] if method.name else []
            generated.builder_complete &= bool(method.name)
    generated.builder_members.append(Symbol("build", "method", built))


def _builder_methods(
    own: Parameter, annotations: Mapping[str, str], verb: str
) -> Iterator[tuple[Accessor, tuple[Parameter, ...]]]:
    """A field's methods in a builder, each with its parameters."""
    setter = replace(_style(own.name, annotations), role="build", verb=verb)
    yield setter, (own,)
    if "Singular" not in annotations:
        return
    yield replace(setter, role="clear", verb="clear"), ()
    plural = setter.stem or own.name
    one = singular(plural)
    if given := _STRING.search(annotations["Singular"]):
        # A string's contents are never kept, so only a name that the field itself spells is known.
        one = given[1] if given[1] == one or plural.startswith(given[1]) else ""
    names = ("key", "value") if len(own.type.arguments) == 2 else (one, one, one)
    parameters = tuple(map(Parameter, names, own.type.arguments or (TypeRef("Object"),)))
    yield replace(setter, role="add", stem=one if given or setter.stem else None), parameters
