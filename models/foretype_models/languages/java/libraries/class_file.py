"""Parses a class file (JVM specification, chapter 4), decoding only the parts that are asked for."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from foretype_models.languages.java.libraries.container import ModuleDescriptor
from foretype_models.text.tokens import KEYWORDS

PUBLIC, PRIVATE, PROTECTED, STATIC = 0x1, 0x2, 0x4, 0x8
FINAL, BRIDGE, VARARGS, INTERFACE, ABSTRACT = 0x10, 0x40, 0x80, 0x200, 0x400
SYNTHETIC, ANNOTATION, ENUM = 0x1000, 0x2000, 0x4000

_TRANSITIVE = 0x20
_RESERVED = frozenset((*KEYWORDS, "_"))
_UTF8, _LONG, _DOUBLE = 1, 5, 6
_CONSTANT_BYTES = {3: 5, 4: 5, 5: 9, 6: 9, 7: 3, 8: 3, 9: 5, 10: 5, 11: 5, 12: 5}
_CONSTANT_BYTES |= {15: 4, 16: 3, 17: 5, 18: 5, 19: 3, 20: 3}
_MEMBER = struct.Struct(">HHH")
_ATTRIBUTE = struct.Struct(">HI")

Attributes = dict[str, int]
"""Where each attribute's contents start, by name."""


class ClassMember(NamedTuple):
    flags: int
    name: str
    descriptor: str
    attributes: Attributes


class InnerClass(NamedTuple):
    binary_name: str
    owner: str  # empty for a local or anonymous class
    simple_name: str
    flags: int


class ClassFile:
    def __init__(self, data: bytes) -> None:
        if not data.startswith(b"\xca\xfe\xba\xbe"):
            raise ValueError("not a class file")
        self._data = data
        self._texts: dict[int, str] = {0: ""}
        self._constants, self._header = _skip_constants(data)
        self.flags = self._number(self._header)

    def name(self) -> str:
        return self._name_at(self._header + 2)

    def supertypes(self) -> list[str]:
        interfaces = self._table(self._header + 6, 2)
        return [name for at in (self._header + 4, *interfaces) if (name := self._name_at(at))]

    def body(self) -> tuple[list[ClassMember], list[ClassMember], Attributes]:
        """The fields, the methods and the class's attributes. Of private members, only constructors."""
        fields, at = self._members(self._table(self._header + 6, 2).stop)
        methods, at = self._members(at)
        return fields, methods, self._attributes(at)[0]

    def signature(self, attributes: Attributes) -> str | None:
        return self._text(self._number(attributes["Signature"])) if "Signature" in attributes else None

    def inner_classes(self, attributes: Attributes) -> Iterator[InnerClass]:
        for at in self._table(attributes["InnerClasses"], 8) if "InnerClasses" in attributes else ():
            simple_name = self._text(self._number(at + 4))
            yield InnerClass(self._name_at(at), self._name_at(at + 2), simple_name, self._number(at + 6))

    def parameter_names(self, method: ClassMember) -> list[str]:
        """What `javac -parameters` wrote, if anything."""
        if (start := method.attributes.get("MethodParameters")) is None:
            return []
        return [self._text(self._number(start + 1 + 4 * index)) for index in range(self._data[start])]

    def initial_locals(self, method: ClassMember) -> list[str]:
        """What `javac -g` wrote of the variables that exist on entry: `this`, then the parameters."""
        if (code := method.attributes.get("Code")) is None:
            return []
        handlers = code + 8 + int.from_bytes(self._data[code + 4 : code + 8])
        table = self._attributes(self._table(handlers, 8).stop)[0].get("LocalVariableTable")
        if table is None:
            return []
        rows = struct.iter_unpack(">H2xH2xH", self._data[table + 2 : self._table(table, 10).stop])
        slots = sorted((slot, name) for start, name, slot in rows if start == 0)
        return [self._text(name) for _, name in slots]

    def class_names(self, attributes: Attributes, name: str) -> list[str]:
        """The classes that an attribute lists, as `Exceptions` and `PermittedSubclasses` do."""
        return list(map(self._name_at, self._table(attributes[name], 2))) if name in attributes else []

    def annotated_with(self, attributes: Attributes, descriptor: str) -> list[str]:
        """The names of the enum constants among the values of an annotation that is kept at run time."""
        start = attributes.get("RuntimeVisibleAnnotations")
        at = (start or 0) + 2
        for _ in range(self._number(start) if start else 0):
            constants: list[str] = []
            kind, at = self._text(self._number(at)), self._read_annotation(at, constants)
            if kind == descriptor:
                return constants
        return []

    def module(self) -> ModuleDescriptor:
        """What a `module-info.class` declares."""
        start = self.body()[2]["Module"]
        requires = self._table(start + 6, 6)
        transitive = tuple(self._name_at(at) for at in requires if self._number(at + 2) & _TRANSITIVE)
        exports, at = [], requires.stop + 2
        for _ in range(self._number(requires.stop)):
            only_to = self._table(at + 4, 2)
            if not only_to:
                exports.append(self._name_at(at).replace("/", "."))
            at = only_to.stop
        return ModuleDescriptor(self._name_at(start), tuple(exports), transitive)

    def _read_annotation(self, at: int, constants: list[str]) -> int:
        """Adds its enum constants to `constants`, and returns where it ends."""
        count, at = self._number(at + 2), at + 4
        for _ in range(count):
            at = self._read_value(at + 2, constants)
        return at

    def _read_value(self, at: int, constants: list[str]) -> int:
        tag, at = chr(self._data[at]), at + 1
        if tag == "@":
            return self._read_annotation(at, constants)
        if tag == "e":
            constants.append(self._text(self._number(at + 2)))
            return at + 4
        count, at = self._number(at) if tag == "[" else 0, at + 2
        for _ in range(count):
            at = self._read_value(at, constants)
        return at

    def _members(self, at: int) -> tuple[list[ClassMember], int]:
        members = []
        count, at = self._number(at), at + 2
        for _ in range(count):
            flags, name, descriptor = _MEMBER.unpack_from(self._data, at)
            attributes, at = self._attributes(at + _MEMBER.size)
            if not flags & SYNTHETIC and (not flags & PRIVATE or self._text(name) == "<init>"):
                members.append(ClassMember(flags, self._text(name), self._text(descriptor), attributes))
        return members, at

    def _attributes(self, at: int) -> tuple[Attributes, int]:
        attributes = {}
        count, at = self._number(at), at + 2
        for _ in range(count):
            name, length = _ATTRIBUTE.unpack_from(self._data, at)
            attributes[self._text(name)] = at + _ATTRIBUTE.size
            at += _ATTRIBUTE.size + length
        return attributes, at

    def _table(self, at: int, row_bytes: int) -> range:
        """The offsets of the rows of a table that starts with its length."""
        return range(at + 2, at + 2 + row_bytes * self._number(at), row_bytes)

    def _name_at(self, at: int) -> str:
        """The name of the class, module or package constant whose index is stored here."""
        index = self._number(at)
        return self._text(self._number(self._constants[index] + 1)) if index else ""

    def _text(self, index: int) -> str:
        text = self._texts.get(index)
        if text is None:
            start = self._constants[index] + 3
            encoded = self._data[start : start + self._number(start - 2)]
            text = self._texts[index] = encoded.decode("utf-8", "replace")
        return text

    def _number(self, at: int) -> int:
        return self._data[at] << 8 | self._data[at + 1]


def is_identifier(name: str) -> bool:
    """Whether Java source can write a name. Other JVM languages compile names such as `-deprecated_url`."""
    return name not in _RESERVED and name.replace("$", "_").isidentifier()


def _skip_constants(data: bytes) -> tuple[list[int], int]:
    """The offset of each constant, and of what follows the last."""
    offsets = [0] * int.from_bytes(data[8:10])
    indices = iter(range(1, len(offsets)))
    at = 10
    for index in indices:
        offsets[index] = at
        tag = data[at]
        if tag == _UTF8:
            at += 3 + (data[at + 1] << 8 | data[at + 2])
        else:
            at += _CONSTANT_BYTES[tag]
            if tag in (_LONG, _DOUBLE):  # these take two indices
                next(indices, None)
    return offsets, at
