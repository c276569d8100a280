"""Binds each name in one declaration's tokens to what it refers to."""

from dataclasses import replace

from foretype_models.java.syntax.code import UNKNOWN, simple_name
from foretype_models.java.syntax.declarations import Symbol, TypeDeclaration, TypeRef
from foretype_models.java.syntax.name_roles import name_role
from foretype_models.java.syntax.variables import Variable
from foretype_models.java.types.binding import Binding, of_member, of_type
from foretype_models.java.types.expectations import TypeInference
from foretype_models.java.types.expressions import access_through
from foretype_models.java.types.members import OwnedMember
from foretype_models.java.types.overloads import Callee
from foretype_models.text.lexer import is_name


class Names:
    """Asks the scopes and the inference that the list asks. None means that the answer is unknown."""

    def __init__(self, inference: TypeInference) -> None:
        self.inference, self.environment = inference, inference.environment
        self.code, self.blocks, self.resolver = inference.code, inference.blocks, inference.resolver

    def binding(self, at: int) -> Binding | None:
        name = self.code.tokens[at]
        if not is_name(name):
            return None
        if variable := self._variable_declared(at):
            return _of_variable(variable)
        match name_role(self.blocks, at):
            case "type_declaration":
                declared = self.environment.body(self.code.next_of(("{",), at))
                return of_type(declared) if declared else self._type(at)
            case "method_declaration":
                return self._declared_method(at)
            case "field_declaration":
                return self._declared_field(at)
            case "type":
                return self._type(at)
            case "call":
                return self.called(at + 1)
            case "method_reference":
                return self._referenced(at)
            case "element":
                annotation = self.inference.before(self.code.parent[at])
                return annotation and self._only(self._named(annotation.type, name, ("method",)))
            case "case_constant":
                return self._case_constant(at)
            case "label":
                return Binding("label", name)
            case "expression":
                return self._selected(at) if self.code.tokens[at - 1] == "." else self._simple(at)

    def declares(self, at: int) -> bool:
        return is_name(self.code.tokens[at]) and bool(
            self._variable_declared(at) or name_role(self.blocks, at).endswith("_declaration")
        )

    def look_up(self, name: str, at: int) -> Binding | None:
        """The variable or field that a bare name would mean at a position."""
        if variable := self.environment.variable(name, at):
            return _of_variable(variable)
        found = self.environment.unqualified(name, at, method=False)
        return found and self._member(found.members[0])

    def called(self, opener: int) -> Binding | None:
        """The method or constructor that the parenthesis at a position calls."""
        callee = self.inference.callee(opener) if self.blocks.role(opener) == "call" else None
        if not callee or len(callee.overloads) > 1:
            return None
        certain = self.inference.method_called(opener) is not None or self._matches_exactly(callee, opener)
        return self._member(callee.overloads[0], certain)

    def _matches_exactly(self, callee: Callee, opener: int) -> bool:
        """Whether each argument has its parameter's very type, so that no unseen overload can fit better."""
        method, owner = callee.overloads[0], self.environment.owner(opener)
        is_outer = (
            self.inference.dot_before(opener) is None and callee.receiver.type.name != owner.qualified_name
        )
        may_be_hidden = is_outer and not self.resolver.hierarchy(owner.qualified_name).complete
        if may_be_hidden or callee.rivals or method.symbol.varargs or not callee.receiver.exact:
            return False
        given = (self.inference.between(*item) for item in self.code.items(opener))
        wanted = of_member(self.inference.members, method).parameters
        return all(
            value and value.exact and (value.type.name, value.type.dimensions) == (it.name, it.dimensions)
            for value, it in zip(given, wanted, strict=False)
        )

    def _is_known(self, actual: TypeRef) -> bool:
        return actual.name.islower() or self.resolver.hierarchy(actual.name).complete

    def _variable_declared(self, at: int) -> Variable | None:
        variable = self.environment.variable_declared(at)
        return None if self._is_component(at) else variable

    def _is_component(self, at: int) -> bool:
        opener = self.code.parent[at]
        return self.blocks.role(opener) == "parameters" and self.blocks.type_keyword(opener) is not None

    def _named(self, holder: TypeRef, name: str, kinds: tuple[str, ...]) -> list[OwnedMember]:
        named = self.inference.members.table(holder.name).get(name, ())
        return [each for each in named if each.symbol.kind in kinds]

    def _member(self, member: OwnedMember, certain: bool = True) -> Binding:
        found = of_member(self.inference.members, member)
        return replace(found, at=self.environment.brace_of(member.owner), certain=certain)

    def _only(self, members: list[OwnedMember]) -> Binding | None:
        return self._member(members[0]) if len(members) == 1 else None

    def _declared_field(self, at: int) -> Binding | None:
        owner: TypeDeclaration | None = self.environment.owner(at)
        if self._is_component(at):
            owner = self.environment.body(self.code.next_of(("{",), self.code.parent[at])) or owner
        name, symbols = self.code.tokens[at], owner.members if owner else ()
        fields = [it for it in symbols if it.name == name and it.kind in ("field", "enum_constant")]
        return self._member(OwnedMember(fields[0], owner)) if owner and fields else None

    def _declared_method(self, at: int) -> Binding | None:
        owner, name = self.environment.owner(at), self.code.tokens[at]
        symbols = [
            it for it in (*owner.members, *owner.constructors) if (it.name, it.kind) == (name, "method")
        ]
        if self.code.tokens[at + 1] == "{":  # a compact constructor's parameters are the record's fields
            fields = [it.name for it in owner.members if it.kind == "field" and not it.static]
            symbols = [it for it in symbols if [each.name for each in it.parameters] == fields]
        elif len(symbols) > 1:
            written = [self.environment.variable_declared(end - 1) for _, end in self.code.items(at + 1)]
            symbols = [it for it in symbols if _has_parameters(it, written)]
        return self._only([OwnedMember(each, owner) for each in symbols])

    def _type(self, at: int) -> Binding | None:
        tokens = self.code.tokens
        written = self.code.type_before(at + 1)
        if not written or tokens[written[1] - 1] == ".":
            return None
        if tokens[at - 2 : at] == [".", "new"]:  # an inner class of the value before
            outer = self.inference.before(at - 2)
            return outer and self._only(self._named(outer.type, tokens[at], ("class",)))
        if written[0].name in self.environment.type_variables(at):
            return Binding("type_parameter", tokens[at])
        name = self.environment.qualify(written[0], at).name
        if declared := self.resolver.find(name):
            return of_type(declared)
        if tokens[at + 1] == "." and name.islower():
            return Binding("package", tokens[at], name.rpartition(".")[0])
        is_imported = "." in name and name[0].islower()  # from a class that is not on the disk
        return (
            Binding("class", simple_name(name), name.rpartition(".")[0], certain=False)
            if is_imported
            else None
        )

    def _simple(self, at: int) -> Binding | None:
        return self.look_up(self.code.tokens[at], at) or self._qualifier(at)

    def _qualifier(self, at: int) -> Binding | None:
        """A type or package in an expression. A field that is declared out of sight looks like a package."""
        found, end = self._type(at), at
        while self.code.tokens[end + 1] == "." and self.code.tokens[end].islower():
            end += 2
        return None if found and found.kind == "package" and not self._is_on_disk(end) else found

    def _is_on_disk(self, at: int) -> bool:
        value = self.inference.before(at + 1)
        return value is not None and value.form == "type"

    def _selected(self, at: int) -> Binding | None:
        receiver = self.inference.before(at - 1)
        if not receiver or receiver.type.dimensions:
            return Binding("field", "length") if receiver and self.code.tokens[at] == "length" else None
        if receiver.form == "package":
            return self._qualifier(at)
        receiver, viewer = self.inference.as_receiver(receiver, at), self.environment.owner(at)
        view = self.inference.members.view(receiver.type.name, viewer, access_through(receiver))
        named = (it for it in view.members.get(self.code.tokens[at], ()) if it.symbol.kind != "method")
        return next((self._member(each, receiver.exact) for each in named), None)

    def _case_constant(self, at: int) -> Binding | None:
        value = self.inference.switched_on(self.code.parent[at])
        declared = self.resolver.find(value.type.name) if value else None
        if value and declared and declared.kind == "enum":
            named = self._named(value.type, self.code.tokens[at], ("enum_constant",))
            return self._member(named[0], value.exact) if named else None
        found = self.look_up(self.code.tokens[at], at)
        is_constant = bool(
            value and (declared or value.type.name.islower() or value.type.name.startswith("java.lang."))
        )
        return found and replace(found, certain=is_constant)

    def _referenced(self, at: int) -> Binding | None:
        receiver, named = self.inference.before(at - 1), self.inference.methods_referenced(at - 1)
        return self._member(named[0], receiver.exact) if receiver and len(named) == 1 else None


def _of_variable(variable: Variable) -> Binding:
    return Binding(variable.kind, variable.name, at=variable.at)


def _has_parameters(method: Symbol, variables: list[Variable | None]) -> bool:
    written = [it.written if it and it.written else UNKNOWN for it in variables]
    return [(it.type.name, it.type.dimensions) for it in method.parameters] == [
        (it.name, it.dimensions) for it in written
    ]
