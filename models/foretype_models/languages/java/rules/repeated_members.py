"""Finds the new fields and methods that their type has already."""

from collections.abc import Iterator

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.languages.java.syntax.name_roles import name_role
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.text.tokens import is_name


def repeated_members(inference: TypeInference, first: int, end: int) -> Iterator[int]:
    """The names of those in a range of tokens that the file's outline has not seen."""
    code, owner = inference.code, inference.environment.owner(0)
    # An enum's and a record's members include implicit ones, which may be written out.
    for at in code.level(0, end) if owner.kind in ("class", "interface") else ():
        if at < first or not is_name(code.tokens[at]):
            continue
        role = name_role(inference.blocks, at)
        named = [it for it in owner.members if it.name == code.tokens[at] and not it.accessor]
        if role == "field_declaration" and any(it.kind == "field" for it in named):
            yield at
        elif role == "method_declaration" and code.closer[at + 1] < code.end:
            written = [_erased(it[0]) for _, last in code.items(at + 1) if (it := code.type_before(last - 1))]
            methods = (it for it in named if it.kind == "method")
            yield from (at for it in methods if [_erased(each.type) for each in it.parameters] == written)


def _erased(written: TypeRef) -> tuple[str, int]:
    return simple_name(written.name), written.dimensions
