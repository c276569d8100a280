"""Says which types `new` can construct, and which class usually implements an interface."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from foretype_models.languages.java.rules.meaning import Meaning
from foretype_models.languages.java.rules.place import CursorPlace
from foretype_models.languages.java.syntax.code import Code, simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeDeclaration
from foretype_models.languages.java.types.project_scan import scan_of
from foretype_models.text.written_types import LONGEST_TYPE

_IMPLEMENTED_BY = {
    "java.util.ArrayList": "List Collection Iterable SequencedCollection AbstractList",
    "java.util.HashMap": "Map AbstractMap",
    "java.util.HashSet": "Set",
    "java.util.ArrayDeque": "Deque Queue",
    "java.util.TreeMap": "SortedMap NavigableMap",
    "java.util.TreeSet": "SortedSet NavigableSet",
    "java.util.LinkedHashMap": "SequencedMap",
    "java.util.LinkedHashSet": "SequencedSet",
    "java.util.GregorianCalendar": "Calendar",
    "java.util.concurrent.ConcurrentHashMap": "ConcurrentMap",
    "java.util.concurrent.ConcurrentSkipListMap": "ConcurrentNavigableMap",
    "java.util.concurrent.LinkedBlockingQueue": "BlockingQueue",
    "java.util.concurrent.LinkedBlockingDeque": "BlockingDeque",
    "java.util.concurrent.CompletableFuture": "Future CompletionStage",
    "java.util.concurrent.ThreadPoolExecutor": "ExecutorService",
    "java.util.concurrent.locks.ReentrantLock": "Lock",
    "java.util.concurrent.locks.ReentrantReadWriteLock": "ReadWriteLock",
    "java.lang.StringBuilder": "Appendable CharSequence",
    "java.io.FileInputStream": "InputStream",
    "java.io.FileOutputStream": "OutputStream",
    "java.io.BufferedReader": "Reader",
    "java.io.StringWriter": "Writer",
    "java.text.SimpleDateFormat": "DateFormat",
    "java.text.DecimalFormat": "NumberFormat",
}
_USUAL = {name: usual for usual, names in _IMPLEMENTED_BY.items() for name in names.split()}
_MOST_SUBTYPES = 12
_CLOSED_ARGUMENTS = {("(", it) for it in ";,)."}


def usable_constructors(declared: TypeDeclaration, place: CursorPlace) -> list[Symbol]:
    """The constructors that `new` can call here. None for an interface, an enum or an abstract class."""
    if declared.kind not in ("class", "record") or declared.abstract:
        return []
    allowed = {"public"}
    if declared.package == place.owner.package:
        allowed |= {"protected", "package"}
        if place.resolver.is_own(declared.qualified_name):
            allowed.add("private")
    constructors = declared.constructors or (Symbol(simple_name(declared.qualified_name), "method"),)
    return [each for each in constructors if each.access in allowed]


def creates_array(place: CursorPlace) -> bool:
    return place.following == "[" or (bool(place.wanted) and all(each.dimensions for each in place.wanted))


def needs_constructor(place: CursorPlace) -> bool:
    """Whether the type after `new` has its arguments already, and no body can follow them."""
    return place.slot == "new" and _after_type(place) in _CLOSED_ARGUMENTS


def cannot_construct(declared: TypeDeclaration, place: CursorPlace) -> bool:
    """Whether a type after `new` has no constructor, and begins no anonymous class, array or nested name."""
    if place.slot != "new" or creates_array(place) or usable_constructors(declared, place):
        return False
    first, after_arguments = _after_type(place)
    if first in (".", "[") or after_arguments == "{":
        return False
    word = simple_name(declared.qualified_name)
    return needs_constructor(place) or not place.words.has_precedent("new", word)


def _after_type(place: CursorPlace) -> tuple[str, str]:
    """The token after the type at the cursor, and the one after its closer if it opens a closed bracket."""
    code = Code(["Type", *place.below[:LONGEST_TYPE]])
    at = code.closer.get(1, 0) + 1 if code.tokens[1] == "<" else 1
    return code.tokens[at], code.tokens[code.closer[at] + 1] if code.closer.get(at) in code.opener else ""


def as_constructed(meaning: Meaning, place: CursorPlace) -> Meaning:
    """After `new`, a class whose constructors are all deprecated counts as deprecated itself."""
    declared = meaning.declared
    constructors = usable_constructors(declared, place) if declared and place.slot == "new" else []
    if declared and constructors and all(each.deprecated for each in constructors):
        return replace(meaning, declared=replace(declared, deprecated=True))
    return meaning


def usual_implementation(qualified: str) -> str:
    """The class that usually implements a type of the JDK, or ""."""
    return _USUAL.get(simple_name(qualified), "") if qualified.startswith("java.") else ""


def project_implementations(qualified: str, place: CursorPlace) -> list[str]:
    """A few of the project's classes that extend or implement a type, and can be constructed here."""
    subtypes = scan_of(place.resolver.index).subtypes

    def below(name: str, depth: int) -> Iterator[TypeDeclaration]:
        for each in subtypes.get(simple_name(name), ()):
            yield each
            if depth and (each.abstract or each.kind == "interface"):
                yield from below(each.qualified_name, depth - 1)

    return [
        each.qualified_name
        for each in islice(below(qualified, 3), _MOST_SUBTYPES)
        if place.can_access(each)
        and usable_constructors(each, place)
        and qualified in place.resolver.hierarchy(each.qualified_name).types
    ]
