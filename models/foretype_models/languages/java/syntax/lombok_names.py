"""Names the members that Lombok generates, following `@Accessors` and `lombok.config`."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from foretype_models.languages.java.syntax.declarations import Accessor, Symbol, TypeDeclaration, TypeRef
from foretype_models.text.name_forms import singular
from foretype_models.text.pieces import capitalised

_SETTING = re.compile(r"^[ \t]*(?:clear[ \t]+([\w.]+)|([\w.]+)[ \t]*([+-]?)=[ \t]*(\S*))", re.MULTILINE)


@dataclass(frozen=True)
class LombokConfig:
    """The settings that change what generated members are called."""

    fluent: bool = False
    chain: bool | None = None
    prefixes: tuple[str, ...] = ()
    no_is_prefix: bool = False
    log_field: str = "log"


def config_for(key: str, configs: Mapping[str, str]) -> LombokConfig:
    """The settings of a file. `configs` has each lombok.config's text by folder: "" or "app/src/"."""
    texts = []
    for folder in sorted(filter(key.startswith, configs), key=len, reverse=True):
        texts.append(configs[folder].lstrip("\ufeff").replace("\r", "\n"))
        if re.search(r"(?im)^\s*config\.stopBubbling\s*=\s*true", texts[-1]):
            break
    values: dict[str, list[str]] = {}
    for cleared, name, operator, value in _SETTING.findall("\n".join(reversed(texts))):
        others = [each for each in values.pop((cleared or name).lower(), []) if operator and each != value]
        if not cleared:
            values[name.lower()] = others if operator == "-" else [*others, value]
    flags = {name: found[-1].lower() == "true" for name, found in values.items() if found}
    return LombokConfig(
        flags.get("lombok.accessors.fluent", False),
        flags.get("lombok.accessors.chain"),
        tuple(values.get("lombok.accessors.prefix", ())),
        flags.get("lombok.getter.noisprefix", False),
        (values.get("lombok.log.fieldname") or ["log"])[-1],
    )


def configured(declared: TypeDeclaration, config: LombokConfig) -> TypeDeclaration:
    """A type with its generated members renamed. An outline has them as they are without a lombok.config."""
    this = TypeRef(declared.qualified_name, tuple(TypeRef(it.name) for it in declared.type_parameters))
    members = (
        named(each, each.accessor, this, config) if each.accessor else each for each in declared.members
    )
    return replace(declared, members=tuple(each for each in members if each.name))


def named(symbol: Symbol, accessor: Accessor, this: TypeRef, config: LombokConfig) -> Symbol:
    """Gives a generated member its name, which is empty if Lombok passes over the field."""
    role, stem = accessor.role, accessor.stem
    if stem is None:
        stem = without_prefix(accessor.field, config.prefixes)
    fluent = config.fluent if accessor.fluent is None else accessor.fluent
    result = symbol.type
    if role == "log":
        name = config.log_field
    elif role in ("build", "add", "clear"):
        if role != "add":
            stem = stem or accessor.field
        elif accessor.stem is None:
            stem = singular(stem or accessor.field)
        name = accessor.verb + capitalised(stem) if accessor.verb and stem else stem
    elif not stem or (fluent and role != "with"):
        name = stem
    else:
        held = symbol.type if role == "get" else symbol.parameters[0].type
        is_flag = held == TypeRef("boolean") and not config.no_is_prefix
        verb = "is" if is_flag and role == "get" else role
        name = verb + (stem[2:] if is_flag and re.match("is[^a-z]", stem) else capitalised(stem))
    if role == "set":
        chains = next(it for it in (accessor.chain, config.chain, fluent) if it is not None)
        result = this if chains and not symbol.static else TypeRef("void")
    return replace(symbol, name=name, type=result, accessor=accessor)


def without_prefix(field: str, prefixes: Iterable[str]) -> str:
    """`fRow` less `f` is `row`. Empty if there are prefixes and the field has none of them."""
    name = field
    for prefix in prefixes:
        rest, name = field[len(prefix) :], ""
        if not prefix:
            return field
        if field.startswith(prefix) and rest and not (prefix[-1].isalpha() and rest[0].islower()):
            return rest[0].lower() + rest[1:]
    return name
