"""Lists the names that a place asks for: methods to override, enum cases, annotation elements."""

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeRef
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.members import OwnedMember


def required_names(inference: TypeInference, declaring: TypeRef | None) -> frozenset[str]:
    code, blocks = inference.code, inference.blocks
    opener, before = code.parent[code.end], code.tokens[code.end - 1]
    role = blocks.role(opener)
    if role == "type" and declaring and is_overriding(inference, code.end):
        left = (each.symbol for each in left_to_override(inference))
        return frozenset(
            each.name for each in left if each.type and _may_narrow(inference, declaring, each.type)
        )
    if role == "parameters" and is_overriding(inference, opener):
        return _parameter_words(inference, opener, declaring)
    if before in ("case", ",") and blocks.is_case_label(code.end):
        value = inference.switched_on(opener)
        declared = inference.resolver.find(value.type.name) if value else None
        constants = (
            {each.name for each in declared.members if each.kind == "enum_constant"} if declared else ()
        )
        level = [at for at in code.level(opener + 1, code.end) if code.tokens[at] in constants]
        return frozenset(constants) - {code.tokens[at] for at in level if blocks.is_case_label(at)}
    if role == "annotation" and before in ("(", ","):
        value = inference.before(opener)
        declared = inference.resolver.find(value.type.name) if value else None
        elements = {each.name for each in declared.members if each.kind == "method"} if declared else ()
        return frozenset(elements) - {code.tokens[start] for start, _ in code.items(opener)}
    return frozenset()


def is_overriding(inference: TypeInference, at: int) -> bool:
    return "Override" in inference.code.tokens[inference.code.statement_start(at) : at]


def inherited_methods(inference: TypeInference, at: int) -> list[Symbol]:
    resolver = inference.resolver
    ancestors = list(resolver.hierarchy(inference.environment.owner(at).qualified_name).types)[1:]
    return [
        each
        for declared in filter(None, map(resolver.find, ancestors))
        for each in declared.members
        if each.kind == "method" and not each.static and each.access != "private"
    ]


def left_to_override(inference: TypeInference) -> list[OwnedMember]:
    """The inherited methods that the type around the cursor can override and has not."""
    owner = inference.environment.owner(inference.code.end)
    view = inference.members.view(owner.qualified_name, owner, "inside")
    return [
        member
        for named in view.members.values()
        for member in named
        if member.symbol.kind == "method"
        and member.owner.qualified_name != owner.qualified_name
        and not (member.symbol.static or member.symbol.final)
    ]


def _may_narrow(inference: TypeInference, written: TypeRef, inherited: TypeRef) -> bool:
    actual = inference.environment.qualify(written, inference.code.end)
    name = simple_name(inherited.name)
    if name == simple_name(actual.name):
        return inherited.dimensions == actual.dimensions
    if actual.name.islower() and not actual.dimensions:  # a primitive
        return False
    return len(name) == 1 or name in map(simple_name, inference.resolver.hierarchy(actual.name).types)


def _parameter_words(inference: TypeInference, opener: int, declaring: TypeRef | None) -> frozenset[str]:
    """The next parameter's type or name, as the overridden method has it."""
    code = inference.code
    order = len(code.items(opener)) - 1
    parameters = [
        each.parameters[order]
        for each in inherited_methods(inference, opener)
        if each.name == code.tokens[opener - 1] and order < len(each.parameters)
    ]
    if declaring:
        return frozenset(each.name for each in parameters if each.name)
    if code.past_modifiers(code.items(opener)[-1][0]) != code.end:
        return frozenset()
    names = (simple_name(each.type.name) for each in parameters)
    return frozenset(name for name in names if len(name) > 1 and name[0].isupper())
