"""Which files declare names of which kinds, and which places refer to those. All patterns are regular."""

from typing import NamedTuple

CLASS, FIELD, SUPERCLASS = "class", "field", "superclass"  # Java's outlines give these
KEY, PROPERTY, MESSAGE = "key", "property", "message"
DOTTED = r"[\w.-]*"


class Declaration(NamedTuple):
    """The group `name` of a pattern. A group `kind` takes the place of `kind`."""

    pattern: str
    kind: str = ""


class Reference(NamedTuple):
    """A place where a name of some kind is written. `before` may have the groups `kind` and `owner`."""

    languages: tuple[str, ...]
    before: str  # what comes before the name on its line
    kind: str = ""
    name: str = r"\w*"
    owner: str = ""  # the attributes by which an enclosing element names a field's class
    is_certain: bool = True  # else other words may stand there too, and the language's own list comes first
    is_snake_case: bool = False


_VALUES = "string|plurals|array|color|dimen|style|attr|bool|integer|drawable"
IN_TEXT = {
    "properties": (Declaration(r"^[ \t]*(?P<name>[\w./\[\]-]+)[ \t]*[=:]", KEY),),
    "YAML": (Declaration(r"^(?P<indent> *)(?P<name>[\w./-]+):(?=\s|$)", KEY),),
    "XML": (
        Declaration(rf'<(?:\w+-)?(?P<kind>{_VALUES})\s+name="(?P<name>[\w.]+)"'),
        Declaration(r'"@\+(?P<kind>id)/(?P<name>\w+)"'),
    ),
}
"""By language. They are read from the redacted text. A name with an `indent` lies under the one it is in."""

IN_PATH = Declaration(r"(?:^|/)res/(?!values)(?P<kind>[a-z]+)[\w+-]*/(?P<name>\w+)\.xml$")

KIND_OF_KEYS = (
    (r"(?i)(?:^|/)(?:i18n|messages)/|(?:messages?|labels|strings|bundle|_en)[^/]*\.properties$", MESSAGE),
    (r"(?:^|/)(?:gradle(?:-wrapper)?|maven-wrapper|local)\.properties$", ""),
    (r"\.properties$|(?:^|/)(?:application|bootstrap)[^/]*$|/resources/", PROPERTY),
)
"""By the first pattern that fits a file's path."""

MARKS_OF_FIELD_USERS = {"XML": ("mapper", "beans"), "HTML": ()}
"""The languages in which a renamed field is followed, and the tags of which such a file has one."""

_CODE, _XML, _HTML, _SQL = ("Java", "Kotlin", "Groovy"), ("XML",), ("HTML",), ("SQL",)
_OF_RESULT, _OF_PARAMETER = "type|resultType|ofType|javaType|class", "parameterType"
_CLASS_ATTRIBUTES = f"{_OF_RESULT}|{_OF_PARAMETER}|namespace|typeHandler|android:name|tools:context"
_QUALIFIER = r"(?:(?P<owner>\w+)\??\.)*"
REFERENCES = (
    Reference(("Java",), r'(?:@[\w.]+\(|=).*"[^"]*\$\{', PROPERTY, DOTTED),
    Reference(_CODE, r"\\\$\{", PROPERTY, DOTTED),
    Reference(
        _CODE + _HTML, r"""(?<!System\.)\b(?:get|getRequired|contains)Property\(\s*["']""", PROPERTY, DOTTED
    ),
    Reference((*_XML, "properties", "YAML"), r"\$\{", PROPERTY, DOTTED, is_certain=False),
    Reference(_HTML, r"\$\{", PROPERTY, DOTTED, is_certain=False),
    Reference(_CODE, r'\bgetMessage\(\s*"|[bB]undle\.getString\(\s*"|\bmessage\s*=\s*"\{', MESSAGE, DOTTED),
    Reference(_HTML, r"""#\{|#messages\.msg\('|:message\s+(?:code|key)=\"""", MESSAGE, DOTTED),
    Reference(_CODE, r"(?<!android\.)\bR\.(?P<kind>[a-z]+)\.", is_snake_case=True),
    Reference(_XML, r"""["'>]@\+?(?P<kind>[a-z]+)/""", name=r"[\w.]*"),
    Reference(_XML, rf"#\{{\s*{_QUALIFIER}", FIELD, owner=_OF_PARAMETER),
    Reference(_XML, rf'\btest="(?:[^"\']*[\s(!])?{_QUALIFIER}', FIELD, owner=_OF_PARAMETER, is_certain=False),
    Reference(_XML, rf'(?:\bproperty|<property\s+name)="{_QUALIFIER}', FIELD, owner=_OF_RESULT),
    Reference(_XML, r'\bcolumn="', FIELD, owner=_OF_RESULT, is_certain=False, is_snake_case=True),
    Reference(_XML, rf'\b(?:{_CLASS_ATTRIBUTES})="', CLASS, DOTTED, is_certain=False),
    Reference(_HTML, r"(?:[$*]\{|\{\{)[^}]*?\b(?P<owner>\w+)\??\.", FIELD),
    Reference(_HTML, r'\*\{|<form:\w+\s[^>]*\bpath="', FIELD, owner="th:object|modelAttribute"),
    Reference(
        _SQL,
        r"(?i:\b(?:table|exists|from|into|join|update|references))\s+",
        CLASS,
        is_certain=False,
        is_snake_case=True,
    ),
    Reference(_SQL, r"(?:^|[\s(,.=`\"])(?=\w)", FIELD, is_certain=False, is_snake_case=True),
)
"""Where several fit, the first that has a name to offer counts."""
