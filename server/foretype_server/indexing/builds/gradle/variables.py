"""Works out the strings that a script's expressions stand for, as far as that needs no running."""

import re
from collections.abc import Iterable, Mapping

from foretype_server.indexing.builds.gradle.syntax import STRING, Statement, call, inside, named, split

UNKNOWN = "$?"

_ASSIGNMENT = re.compile(
    r"""(?P<declared>(?:(?:private|internal|public|const|final|static|def|val|var|String) )*+)"""
    r"""(?P<name>[\w.]++)"""
    r"""(?:\[["'](?P<key>[\w.-]++)["']\])?(?: ?: ?[\w<>?]++)? ?(?:=(?!=)|by extra\b) ?(?P<value>.+)""",
    re.DOTALL,
)
_IMPORT = re.compile(r"import (?:[a-z]\w*+\.)*+([\w.]++)")
_HOLDERS = (
    "rootProject",
    "project",
    "parent",
    "gradle",
    "settings",
    "ext",
    "extra",
    "properties",
    "providers",
)
_HOLDER = re.compile(rf"(?:(?:{'|'.join(_HOLDERS)})(?:\.|$))*+")
_CONVERSION = re.compile(
    r"(?: as \w++\??|!!|\??\.(?:get|toString|toInt|toInteger|trim|asProvider|getOrNull)\(\)"
    r"|\.(?:orNull|requiredVersion))"
)
_LOOKUP = re.compile(
    r"""([\w.]*?)(?:\[|\b(?:property|findProperty|getProperty|gradleProperty|get)\()["']([\w.-]++)["'][\])]"""
)
_WRAPPER = re.compile(r"(?:\w++\.(?:of|toVersion|valueOf|parseInt)|release)?(\(.*)", re.DOTALL)
_INTERPOLATION = re.compile(r"\$\{([^{}]*+)\}|\$(\w++)((?:\.\w++)*+)")
_MAX_DEPTH = 12
_MAX_LENGTH = 1000


class Variables:
    def __init__(self, properties: Mapping[str, str], statements: Iterable[Statement]) -> None:
        """A later statement overrides an earlier one, and any of them overrides a property."""
        self._properties = properties
        self._expressions: dict[str, str] = {}
        self._values: dict[str, str] = {}
        for statement in statements:
            is_computed = statement.text.endswith(("by extra", "by lazy")) and len(statement.body) == 1
            text = (
                f"{statement.text.rpartition('by ')[0]}= {statement.body[0].text}"
                if is_computed
                else statement.text
            )
            if found := _ASSIGNMENT.fullmatch(text):
                name = _plain(".".join(filter(None, (found["name"], found["key"]))))
                is_extra = name != found["name"] or statement.outer[-1:] in ((), ("ext",), ("allprojects",))
                if found["declared"] or is_extra:
                    self._assign(name, found["value"], 0)
            elif (found := _IMPORT.fullmatch(text)) and found[1] in properties:
                self._assign(found[1].rpartition(".")[2], found[1], 0)
            elif statement.text.startswith(("set", "ext")):
                name, arguments = call(statement.text)
                if _plain(name) == "set" and len(arguments) == 2:
                    self._assign(arguments[0].strip("\"'"), arguments[1], 0)

    @property
    def names(self) -> list[str]:
        return list(self._expressions)

    def expression(self, name: str) -> str | None:
        """What was assigned to a variable, as it is written."""
        return self._expressions.get(_plain(name))

    def value(self, expression: str, depth: int = 0) -> str:
        """The string, with `UNKNOWN` for each part that cannot be worked out."""
        text = expression.strip()
        if depth > _MAX_DEPTH or len(text) > _MAX_LENGTH:
            return UNKNOWN
        if re.fullmatch(STRING, text):
            if text[0] == "'":
                return text[1:-1]
            return _INTERPOLATION.sub(lambda it: self._interpolated(it, depth + 1), text[1:-1])[:_MAX_LENGTH]
        if len(choices := split(text, "?:")) > 1:
            return next((it for each in choices if (it := self.value(each, depth + 1)) != UNKNOWN), UNKNOWN)
        if len(parts := split(text, "+")) > 1:
            return "".join(self.value(it, depth + 1) for it in parts)[:_MAX_LENGTH]
        if (plain := _CONVERSION.sub("", text)) != text:
            return self.value(plain, depth + 1)
        if found := _WRAPPER.fullmatch(text):
            return self.value(inside(found[1]), depth + 1)
        if found := _LOOKUP.fullmatch(text):
            return self._named(".".join(filter(None, (found[1].rstrip("."), found[2]))), depth)
        if found := re.fullmatch(r"""(\w++)\.findVersion\(["']([\w.-]++)["']\)""", text):
            return self._named(f"libs.versions.{re.sub('[-_]', '.', found[2])}", depth)
        if re.fullmatch(r"[\d.]++|JavaVersion\.\w++", text):
            return text
        return self._named(text, depth) if re.fullmatch(r"[\w.]++", text) else UNKNOWN

    def _interpolated(self, match: re.Match[str], depth: int) -> str:
        """In `$a.b`, Groovy reads a member and Kotlin reads `a` and then the text `.b`."""
        if match[1] is not None:
            return self.value(match[1], depth)
        whole = self._named(match[2] + match[3], depth)
        return whole if whole != UNKNOWN else self._named(match[2], depth) + match[3]

    def _named(self, written: str, depth: int) -> str:
        name = "rootDir" if written.endswith("rootProject.projectDir") else _plain(written)
        if name not in self._values:
            self._values[name] = self._properties.get(name, UNKNOWN)  # what `v = property("v")` reads
            # The members of an object, as in `Versions.guava`, are assigned by their simple names.
            simple, is_member = name.rpartition(".")[2], name[:1].isupper() and name not in self._properties
            expression = self._expressions.get(name) or (is_member and self._expressions.get(simple))
            if expression and (value := self.value(expression, depth + 1)) != UNKNOWN:
                self._values[name] = value
        return self._values[name]

    def _assign(self, name: str, expression: str, depth: int) -> None:
        self._expressions[name] = expression
        if depth < _MAX_DEPTH:
            for key, value in named(elements(expression)).items():
                self._assign(f"{name}.{key}", value, depth + 1)


def elements(expression: str) -> list[str]:
    """The items of a list or the entries of a map. Nothing for any other expression."""
    opened = re.match(r"(?=\[)|(?:listOf|setOf|arrayOf|mapOf)(?=\()", expression)
    return split(inside(expression[opened.end() :]), ",") if opened else []


def _plain(name: str) -> str:
    holder = _HOLDER.match(name)
    return name[holder.end() :] if holder else name
