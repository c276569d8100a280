"""What an editor is told about a name: its kind, and the import that it needs."""

from dataclasses import dataclass
from typing import Literal

TypeKind = Literal["class", "interface", "enum", "record", "annotation"]
Kind = Literal[
    TypeKind, "local", "parameter", "field", "enum_constant", "method", "type_parameter", "package"
]


@dataclass(frozen=True, slots=True)
class Import:
    name: str  # without a trailing `.*`
    static: bool = False
    wildcard: bool = False
    module: bool = False  # `import module`: a wildcard over all that the module exports
