"""Reads declarations and parameter names from a library's sources, skipping method bodies."""

import re
from dataclasses import replace

from foretype_models.languages.java.syntax.declarations import Parameter, Symbol, TypeDeclaration
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.text.source_file import decode

_COMMENT_OR_LITERAL = re.compile(
    r"/(?:/[^\r\n]*+|\*(?:[^*]++|\*(?!/))*+(?:\*/)?)"
    r'|"(?:""(?:[^"\\]++|\\.|"(?!""))*+(?:""")?|(?:[^"\\\r\n]++|\\.)*+"?)'
    r"|'(?:[^'\\\r\n]++|\\.)*+'?",
    re.DOTALL,
)
_BRACE = re.compile(r"([{}])")
_TYPE_HEADER = re.compile(r"\b(?:class|interface|enum|record)\s+[\w$]")


def declarations_in(data: bytes) -> tuple[TypeDeclaration, ...]:
    return outline(_without_bodies(_code(data))).types


def declares_public(data: bytes, simple_name: str, annotation: bool = False) -> bool:
    keyword = "@interface" if annotation else r"\b(?:class|interface|enum|record)"
    header = re.search(rf"{keyword}\s+{re.escape(simple_name)}\b", code := _code(data))
    return bool(
        header and re.search(r"\bpublic\b", code[code.rfind(";", 0, header.start()) + 1 : header.start()])
    )


def lacks_parameter_names(compiled: TypeDeclaration) -> bool:
    return any(_is_unnamed(it) for it in (*compiled.members, *compiled.constructors))


def with_parameter_names(compiled: TypeDeclaration, source: TypeDeclaration) -> TypeDeclaration:
    written = {
        _overload(it): it.parameters for it in (*source.members, *source.constructors) if it.parameters
    }

    def named(method: Symbol) -> Symbol:
        if not _is_unnamed(method) or not (parameters := written.get(_overload(method))):
            return method
        pairs = zip(parameters, method.parameters, strict=True)
        return replace(method, parameters=tuple(Parameter(theirs.name, ours.type) for theirs, ours in pairs))

    members, constructors = tuple(map(named, compiled.members)), tuple(map(named, compiled.constructors))
    return replace(compiled, members=members, constructors=constructors)


def _is_unnamed(method: Symbol) -> bool:
    is_offered = method.access in ("public", "protected")
    return is_offered and bool(method.parameters) and not method.parameters[0].name


def _overload(method: Symbol) -> tuple[object, ...]:
    return method.name, *((it.type.name.rpartition(".")[2], it.type.dimensions) for it in method.parameters)


def _code(data: bytes) -> str:
    """The text with a space for each comment and a zero for each literal, since those may hold braces."""
    return _COMMENT_OR_LITERAL.sub(lambda match: " " if match[0][0] == "/" else "0", decode(data))


def _without_bodies(code: str) -> str:
    """Empties every block that is not the body of a type."""
    pieces = _BRACE.split(code)
    kept = []
    depth_in_body = 0
    for text, brace in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
        if depth_in_body:
            depth_in_body += 1 if brace == "{" else -1
        elif brace == "{" and not _TYPE_HEADER.search(text, text.rfind(";") + 1):
            kept.append(text + "{}")
            depth_in_body = 1
        else:
            kept.append(text + brace)
    return "".join(kept)
