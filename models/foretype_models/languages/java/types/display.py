"""Writes a declaration as the completion list shows it."""

from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeRef


def detail_of(symbol: Symbol) -> str:
    """A method's signature or a variable's type. Empty if the declaration has not been seen."""
    if symbol.type is None:
        return ""
    if symbol.kind != "method":
        return _written(symbol.type)
    parameters = [f"{_written(one.type)} {one.name}".strip() for one in symbol.parameters]
    if symbol.varargs and parameters:
        parameters[-1] = "...".join(parameters[-1].rsplit("[]", 1))
    return f"({', '.join(parameters)}): {_written(symbol.type)}"


def _written(reference: TypeRef) -> str:
    arguments = f"<{', '.join(map(_written, reference.arguments))}>" if reference.arguments else ""
    return simple_name(reference.name) + arguments + "[]" * reference.dimensions
