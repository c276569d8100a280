"""Binds each name in one declaration's tokens to what it refers to."""

from dataclasses import replace

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TYPE_KINDS, TypeRef
from foretype_models.languages.java.syntax.name_roles import name_role
from foretype_models.languages.java.syntax.variables import Variable
from foretype_models.languages.java.types.binding import Binding, of_member, of_type
from foretype_models.languages.java.types.declared_members import (
    declared_field,
    declared_method,
    is_component,
)
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.expressions import access_through
from foretype_models.languages.java.types.members import OwnedMember
from foretype_models.languages.java.types.overloads import Callee
from foretype_models.text.tokens import is_name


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
            case "type_declaration" | "type":
                return self._type(at)
            case "method_declaration":
                return self._only(declared_method(self.environment, at))
            case "field_declaration":
                return self._only(declared_field(self.environment, at))
            case "call":
                return self.called(at + 1)
            case "method_reference":
                return self._referenced(at)
            case "element":
                annotation = self.inference.before(self.code.parent[at])
                return annotation and self._only(self._named(annotation.type, name, ("method",)))
            case "case_constant":
                return self._case_constant(at)
            case "label_declaration" | "label":
                above = (it for it in range(at, -1, -1) if self.code.tokens[it] == name)
                labels = (it for it in above if name_role(self.blocks, it) == "label_declaration")
                return next((Binding("label", name, at=it) for it in labels), None)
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
        is_call = self.code.tokens[opener] == "(" and self.blocks.role(opener) == "call"
        callee = self.inference.callee(opener) if is_call else None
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

    def _variable_declared(self, at: int) -> Variable | None:
        return None if is_component(self.environment, at) else self.environment.variable_declared(at)

    def _named(self, holder: TypeRef, name: str, kinds: tuple[str, ...]) -> list[OwnedMember]:
        named = self.inference.members.table(holder.name).get(name, ())
        return [each for each in named if each.symbol.kind in kinds]

    def _member(self, member: OwnedMember, certain: bool = True) -> Binding:
        found = of_member(self.inference.members, member)
        brace = None if found.kind in TYPE_KINDS else self.environment.brace_of(member.owner)
        return replace(found, at=brace, certain=certain)

    def _only(self, members: list[OwnedMember]) -> Binding | None:
        return self._member(members[0]) if len(members) == 1 else None

    def _type(self, at: int) -> Binding | None:
        tokens = self.code.tokens
        written = self.code.type_before(at + 1)
        if not written or tokens[written[1] - 1] == ".":
            return None
        if tokens[at - 2 : at] == [".", "new"]:  # an inner class of the value before
            outer = self.inference.before(at - 2)
            return outer and self._only(self._named(outer.type, tokens[at], ("class",)))
        if written[0].name in self.environment.type_variables(at):
            return self._type_variable(at)
        name = self.environment.qualify(written[0], at).name
        if (local := self.environment.local_types(at).get(tokens[at])) and local.qualified_name == name:
            return replace(of_type(local), at=self.environment.brace_of(local))
        if declared := self.resolver.find(name):
            return of_type(declared)
        owner = name.rpartition(".")[0]
        if tokens[at + 1] == "." and name.islower():
            return Binding("package", tokens[at], owner)
        is_imported = owner[:1].islower()  # from a class that is not on the disk
        return Binding("class", simple_name(name), owner, certain=False) if is_imported else None

    def _type_variable(self, at: int) -> Binding | None:
        """A method's is known by its position, and a type's by its owner."""
        code, blocks, name = self.code, self.blocks, self.code.tokens[at]
        for holder in self.environment.generic_holders(at):
            if any(each.name == name for each in blocks.type_parameters(holder)):
                if (keyword := blocks.type_keyword(holder)) is None:
                    items = code.items(code.past_modifiers(code.statement_start(holder)))
                    first = next(start for start, _ in items if code.tokens[start] == name)
                    return Binding("type_parameter", name, at=first)
                owner = self._type(keyword + 1) if keyword + 1 != at else None
                return owner and Binding("type_parameter", name, owner.qualified_name)
        around = self.resolver.nesting(self.environment.owner(at))
        owners = (each for each in around if any(it.name == name for it in each.type_parameters))
        return next((Binding("type_parameter", name, each.qualified_name) for each in owners), None)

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
        is_known = bool(value and (declared or value.type.name.islower()))  # or it may be an unseen enum
        return found and replace(found, certain=is_known)

    def _referenced(self, at: int) -> Binding | None:
        receiver, named = self.inference.before(at - 1), self.inference.methods_referenced(at - 1)
        return self._member(named[0], receiver.exact) if receiver and len(named) == 1 else None


def _of_variable(variable: Variable) -> Binding:
    return Binding(variable.kind, variable.name, at=variable.at)
