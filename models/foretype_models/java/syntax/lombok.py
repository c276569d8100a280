"""The members that Lombok adds to a type."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from foretype_models.java.syntax.declarations import Access, Import, Parameter, Symbol, TypeRef
from foretype_models.java.syntax.headers import Header
from foretype_models.text.pieces import capitalised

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
    ("NoArgsConstructor", "AllArgsConstructor", "RequiredArgsConstructor", "Jacksonized"),
)
_PARTLY_UNDERSTOOD = frozenset(
    ("SuperBuilder", "Accessors", "Delegate", "FieldNameConstants", "FieldDefaults", "UtilityClass", "WithBy")
)
_RENAMING = re.compile(r"Name\b|staticConstructor|[pP]refix")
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
    on_type = _lombok_annotations(owner, imports)
    annotated = [(header, _lombok_annotations(header, imports)) for header in body]
    every = [pair for found in (on_type, *(own for _, own in annotated)) for pair in found.items()]
    if not every:
        return generated
    # What a string argument names is out of reach, as strings are never read.
    generated.complete = all(name in _UNDERSTOOD and not _RENAMING.search(given) for name, given in every)
    generated.builder_complete = generated.complete and all(name != "Singular" for name, _ in every)
    this = TypeRef(owner.symbol.name, tuple(TypeRef(each.name) for each in owner.symbol.type_parameters))
    fields = list(owner.symbol.parameters)
    for header, own in annotated:
        symbol = header.symbol
        if symbol.kind == "field" and symbol.type:
            parameter = Parameter(symbol.name, symbol.type)
            effective = own if symbol.static else {**on_type, **own}
            generated.members += _accessors(header, parameter, effective, this)
            fields += [] if symbol.static else [parameter]
        elif symbol.kind == "method" and "Builder" in own:
            _add_builder(generated, symbol.type or this, symbol.parameters, own["Builder"])
    if "With" in on_type:
        generated.members += [_wither(component, this) for component in owner.symbol.parameters]
    for name, given in on_type.items():
        if name in ("Builder", "SuperBuilder"):
            _add_builder(generated, this, fields, given)
        elif name in _LOGGER_OF:
            logger = TypeRef(_LOGGER_OF[name])
            generated.members.append(Symbol("log", "field", logger, access="private", static=True))
        elif name in ("AllArgsConstructor", "Value"):
            generated.constructors.append(Symbol(this.name, "method", parameters=tuple(fields)))
    return generated


def _lombok_annotations(header: Header, imports: Sequence[Import]) -> dict[str, str]:
    found = {}
    for written, arguments in header.annotations.items():
        first, simple = written.partition(".")[0], written.rpartition(".")[2]
        source = next((each.name for each in imports if each.name.endswith("." + first)), "")
        if not source and (simple in _UNDERSTOOD or simple in _PARTLY_UNDERSTOOD):
            source = next((e.name for e in imports if e.wildcard and e.name.startswith("lombok")), "")
        if first == "lombok" or source.startswith("lombok"):
            found[simple] = arguments
    return found


def _accessors(
    header: Header, own: Parameter, annotations: Mapping[str, str], this: TypeRef
) -> Iterator[Symbol]:
    flag = own.type == TypeRef("boolean")
    stem = own.name[2:] if flag and re.match("is[A-Z]", own.name) else capitalised(own.name)
    getter, setter = ("is" if flag else "get") + stem, "set" + stem
    style = annotations.get("Accessors", "")
    fluent = bool(re.search(r"fluent\s*=\s*true", style))
    result = this if fluent or re.search(r"chain\s*=\s*true", style) else TypeRef("void")
    wanted = []
    if annotations.keys() & {"Getter", "Data", "Value"}:
        wanted.append(("Getter", Symbol(own.name if fluent else getter, "method", own.type)))
    if annotations.keys() & {"Setter", "Data"} and "final" not in header.modifiers:
        wanted.append(("Setter", Symbol(own.name if fluent else setter, "method", result, (own,))))
    if "With" in annotations:
        wanted.append(("With", replace(_wither(own, this), name="with" + stem)))
    for annotation, symbol in wanted:
        level = annotations.get(annotation, "")
        if "NONE" not in level:
            access: Access = next((access for word, access in _LEVELS.items() if word in level), "public")
            yield replace(symbol, access=access, static=header.symbol.static)


def _wither(own: Parameter, this: TypeRef) -> Symbol:
    return Symbol("with" + capitalised(own.name), "method", this, (own,))


def _add_builder(generated: Generated, built: TypeRef, fields: Sequence[Parameter], arguments: str) -> None:
    if generated.builder_members:
        generated.complete = generated.builder_complete = False
        return
    builder = TypeRef(built.name.rpartition(".")[2] + "Builder")
    generated.members.append(Symbol("builder", "method", builder, static=True))
    generated.members.append(Symbol(builder.name, "class", builder, static=True))
    if re.search(r"toBuilder\s*=\s*true", arguments):
        generated.members.append(Symbol("toBuilder", "method", builder))
    generated.builder_members += [Symbol(each.name, "method", builder, (each,)) for each in fields]
    generated.builder_members.append(Symbol("build", "method", built))
