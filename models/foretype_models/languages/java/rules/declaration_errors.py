"""Finds the wrong parts of declarations: a primitive type argument, or an `@Override` of nothing."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.name_roles import name_role
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.required_names import inherited_methods, is_overriding
from foretype_models.text.tokens import is_name
from foretype_models.text.written_types import PRIMITIVES


def declaration_errors(inference: TypeInference, first: int, end: int) -> Iterator[int]:
    """Those in a range of new tokens."""
    code, blocks = inference.code, inference.blocks
    for at in range(first, end):
        if code.tokens[at] in PRIMITIVES:
            is_argument = blocks.role(code.parent[at]) == "type_arguments"
            yield from [at] if is_argument and code.tokens[at + 1] in (",", ">") else ()
        elif is_name(code.tokens[at]) and _overrides_nothing(inference, at):
            yield at


def _overrides_nothing(inference: TypeInference, at: int) -> bool:
    """Whether no inherited method has the name and the number of parameters of one marked `@Override`."""
    code = inference.code
    if code.tokens[at + 1] != "(" or name_role(inference.blocks, at) != "method_declaration":
        return False
    owner = inference.environment.owner(at)
    is_known = owner.kind != "record" and inference.resolver.hierarchy(owner.qualified_name).complete
    if not is_known or not is_overriding(inference, at):  # a record's accessors may have the mark
        return False
    counts = {len(it.parameters) for it in inherited_methods(inference, at) if it.name == code.tokens[at]}
    return len(code.items(at + 1)) not in counts if code.closer[at + 1] < code.end else not counts
