"""Writes the signature and a body for an inherited method that is being overridden."""

from foretype_models.languages.java.rules.meaning import Meaning, MethodStub
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.rules.type_names import written
from foretype_models.languages.java.syntax.code import UNKNOWN, simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeRef
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.languages.java.types.required_names import left_to_override
from foretype_models.languages.java.types.resolver import OBJECT
from foretype_models.text.symbols import Import
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES

_OVERLOAD_SHARE = 0.3


def overridable(place: CursorPlace) -> dict[str, list[OwnedMember]]:
    """The methods whose override can be written from the cursor on, by name."""
    semantics, code = place.semantics, place.code
    start = code.statement_start(code.end)
    is_at_name = semantics.declaring and semantics.called_for
    if (
        semantics.place != "members"
        or place.owner.kind in ("interface", "annotation")
        or not (is_at_name or code.past_modifiers(start) == code.end)
        or semantics.naming
        or place.following not in ("", "}")
        or place.below[:1] in (["("], ["{"])
        or not {"static", "private", "abstract", "native"}.isdisjoint(code.tokens[start : code.end])
    ):
        return {}
    found: dict[str, list[OwnedMember]] = {}
    for member in left_to_override(place.inference):
        if not is_at_name or member.symbol.name in semantics.called_for:
            found.setdefault(member.symbol.name, []).append(member)
    return found


def override_meanings(overloads: list[OwnedMember], place: CursorPlace) -> list[Meaning]:
    """One for each overload, those that must be implemented first."""
    ordered = sorted(overloads, key=lambda it: (not it.symbol.abstract, it.symbol.deprecated))
    return [
        Meaning(
            it.symbol.name, (it.symbol,), stub=_StubWriter(it, place).stub(), share=_OVERLOAD_SHARE**order
        )
        for order, it in enumerate(ordered)
    ]


class _StubWriter:
    """Writes one method as it reads in the overriding class, and collects the imports that this takes."""

    def __init__(self, member: OwnedMember, place: CursorPlace) -> None:
        self._member, self._place = member, place
        self._imports: dict[Import, None] = {}
        self._variables = {each.name for each in member.symbol.type_parameters}
        self._bindings = place.inference.members.bindings(member, place.environment.this(place.owner))
        ancestor = place.resolver.hierarchy(place.owner.qualified_name).types[member.owner.qualified_name]
        self._is_raw = bool(self._bindings) and all(it == UNKNOWN for it in ancestor.arguments)

    def stub(self) -> MethodStub:
        symbol, code = self._member.symbol, self._place.code
        names = _parameter_names(symbol)
        types = [self._type(each.type) for each in symbol.parameters]
        if symbol.varargs:
            types[-1] = types[-1].removesuffix("[]") + "..."
        header = f"{symbol.name}({', '.join(f'{it} {name}' for it, name in zip(types, names, strict=True))})"
        if symbol.throws:
            header += f" throws {', '.join(map(self._type, symbol.throws))}"
        if self._place.semantics.declaring:
            return MethodStub((header,), self._body(names), tuple(self._imports))
        already = code.tokens[code.statement_start(code.end) : code.end]
        has_access = symbol.access == "package" or "public" in already or "protected" in already
        parts = [
            "" if has_access else symbol.access,
            self._type_parameters(),
            self._type(symbol.type or OBJECT),
        ]
        header = " ".join(filter(None, [*parts, header]))
        lines = (
            (header,)
            if "Override" in already
            else (f"@Override {header}",)
            if already
            else ("@Override", header)
        )
        return MethodStub(lines, self._body(names), tuple(self._imports))

    def _body(self, names: list[str]) -> str:
        symbol, owner, resolver = self._member.symbol, self._member.owner, self._place.resolver
        is_void, receiver = symbol.type == TypeRef("void"), "" if owner.kind == "interface" else "super"
        for supertype in (
            resolver.supertypes(self._place.owner) if not symbol.abstract and not receiver else ()
        ):
            declared = resolver.find(supertype.name)
            if declared and owner.qualified_name in resolver.hierarchy(supertype.name).types:
                is_class = declared.kind != "interface"
                if is_class or not resolver.is_local(self._place.owner):
                    receiver = "super" if is_class else f"{self._name(supertype.name)}.super"
                break
        if symbol.name in self._place.inference.members.table(OBJECT.name) and owner.kind == "interface":
            receiver = "super"  # `Comparator` declares `equals` again
        elif symbol.abstract or not receiver:
            return "" if is_void else "throw new UnsupportedOperationException();"
        return f"{'' if is_void else 'return '}{receiver}.{symbol.name}({', '.join(names)});"

    def _type_parameters(self) -> str:
        listed = [
            f"{it.name} extends {self._type(it.bound)}" if it.bound and it.bound != OBJECT else it.name
            for it in self._member.symbol.type_parameters
        ]
        return f"<{', '.join(listed)}>" if listed else ""

    def _type(self, reference: TypeRef, is_qualified: bool = False) -> str:
        """A type of the inherited signature, or one that the overriding class gave as a type argument."""
        name, owner = reference.name, self._member.owner
        if is_qualified or name in self._variables:
            text = self._name(name) if is_qualified else name
        elif name not in self._bindings:
            text = self._name(self._place.resolver.qualify_name(name, owner))
        elif self._bindings[name] != UNKNOWN:
            text = self._type(self._bindings[name], is_qualified=True)
        else:  # a raw supertype has the erasure
            bound = next(it.bound for it in owner.type_parameters if it.name == name) or OBJECT
            text = self._name(self._place.resolver.qualify_name(bound.name, owner))
        if reference.arguments and not self._is_raw:
            text += f"<{', '.join(self._type(each, is_qualified) for each in reference.arguments)}>"
        return f"? {reference.wildcard} " * bool(reference.wildcard) + text + "[]" * reference.dimensions

    def _name(self, qualified: str) -> str:
        if "." not in qualified:
            return qualified
        meaning = written(qualified, self._place)
        self._imports |= {meaning.needs_import: None} if meaning.needs_import else {}
        return meaning.text


def _parameter_names(method: Symbol) -> list[str]:
    """Where a class file has no names, they are made from the types."""
    names: list[str] = []
    for order, each in enumerate(method.parameters):
        simple = simple_name(each.type.name)
        name = each.name or simple[0].lower() + simple[1:] * (simple not in PRIMITIVES)
        names.append(name if is_name(name) and name not in names else f"{name}{order + 1}")
    return names
