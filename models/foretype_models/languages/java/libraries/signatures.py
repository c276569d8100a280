"""Parses the descriptors and generic signatures of class files (JVM specification, 4.3 and 4.7.9.1)."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from foretype_models.languages.java.syntax.declarations import TypeParameter, TypeRef

OBJECT = TypeRef("java.lang.Object")

_PRIMITIVES = ("byte", "char", "double", "float", "int", "long", "short", "boolean", "void", "?")
_ONE_LETTER = {letter: TypeRef(name) for letter, name in zip("BCDFIJSZV*", _PRIMITIVES, strict=True)}
_NAME_END = re.compile(r"[<;]")
_NESTING = re.compile(r"/|(?<=[^/$])\$(?=[^$])")


class Signature(NamedTuple):
    type_parameters: tuple[TypeParameter, ...]
    parameters: tuple[TypeRef, ...]
    types: tuple[TypeRef, ...]  # a field's type, a method's result, or a class's supertypes
    throws: tuple[TypeRef, ...]  # stated only where one of them is a type variable


def qualified_name(binary_name: str) -> str:
    return _NESTING.sub(".", binary_name)


@lru_cache(maxsize=2048)
def parse_signature(text: str) -> Signature:
    declared, _, thrown = text.partition("^")
    reader = _Reader(f"{declared}^{thrown.replace('^', '')}^")
    type_parameters = reader.type_parameters() if reader.take("<") else ()
    parameters = reader.types_until(")") if reader.take("(") else ()
    return Signature(type_parameters, parameters, reader.types_until("^"), reader.types_until("^"))


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0

    def take(self, character: str) -> bool:
        found = self._text[self._at] == character
        self._at += found
        return found

    def type_parameters(self) -> tuple[TypeParameter, ...]:
        parameters = []
        while not self.take(">"):
            colon = self._text.index(":", self._at)
            name, self._at = self._text[self._at : colon], colon
            bounds = []
            while self.take(":"):
                if self._text[self._at] != ":":  # the class bound may be empty
                    bounds.append(self._type())
            parameters.append(TypeParameter(name, next((it for it in bounds if it != OBJECT), None)))
        return tuple(parameters)

    def types_until(self, closer: str) -> tuple[TypeRef, ...]:
        types = []
        while not self.take(closer):
            types.append(self._type())
        return tuple(types)

    def _type(self) -> TypeRef:
        letter = self._text[self._at]
        self._at += 1
        if letter in "LT":
            return self._named_type()
        if letter in "+-":
            return replace(self._type(), wildcard="extends" if letter == "+" else "super")
        if letter == "[":
            element = self._type()
            return TypeRef(element.name, element.arguments, element.dimensions + 1)
        return _ONE_LETTER[letter]

    def _named_type(self) -> TypeRef:
        """Of `Outer<K>.Inner<V>`, only the last arguments are kept."""
        name = ""
        while end := _NAME_END.search(self._text, self._at):
            name += self._text[self._at : end.start()]
            self._at = end.start()
            arguments = self.types_until(">") if self.take("<") else ()
            if self.take(";"):
                return TypeRef(qualified_name(name), arguments)
        raise ValueError("a type in a signature does not end")
