"""Says what each name in a whole file refers to, and what type an expression has.

It cuts the file into declarations, and analyses one only when asked about it, with the scopes and the
inference that the list uses.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from foretype_models.errors import TooDeepError
from foretype_models.languages.java.syntax.chunks import ChunkReader
from foretype_models.languages.java.syntax.declarations import UNNAMED_CLASS, Outline
from foretype_models.languages.java.syntax.outline import assemble
from foretype_models.languages.java.types.binding import Binding, of_member, of_type, overridden
from foretype_models.languages.java.types.environment import Environment
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.expressions import Value
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.members import Members
from foretype_models.languages.java.types.names import Names
from foretype_models.languages.java.types.resolver import Resolver
from foretype_models.text.brackets import positions_of
from foretype_models.text.token_buffer import TokenBuffer
from foretype_models.text.tokens import NUMBER, is_name

_Answer = TypeVar("_Answer")


class Binder:
    """A position is a token's index in the file. None means that the answer is unknown."""

    def __init__(self, buffer: TokenBuffer, index: TypeIndex, key: str) -> None:
        """The buffer's text takes the place of the indexed file `key`."""
        self.tokens = list(buffer.tokens)
        self._numbers = {
            at: buffer.text[buffer.starts[at] : buffer.ends[at]] for at in positions_of(NUMBER, self.tokens)
        }
        try:
            events, ends, rest = ChunkReader().read(buffer.text, 0, len(buffer.text), [])
            self._events = [*events, rest.event]
            outline, self._enclosing = assemble(self._events)
        except TooDeepError:
            self._events, self._enclosing, ends, outline = [], [], [], Outline()
        self._starts: list[int] = [0, *buffer.starts.searchsorted(ends).tolist(), len(self.tokens)]
        self.resolver = Resolver(index, key, outline)
        self.members = Members(self.resolver)
        self._names: dict[int, Names | None] = {}

    def binding(self, at: int) -> Binding | None:
        """What the name at a position declares or refers to. In `new Foo(…)` that is the type."""
        return self._bind(
            at, lambda names, own: self._imported(at) if _is_directive(names) else names.binding(own)
        )

    def occurrences(self, name: str) -> Iterator[tuple[int, Binding | None]]:
        return ((at, self.binding(at)) for at in positions_of(name, self.tokens))

    def declares(self, at: int) -> bool:
        return bool(self._ask(at, lambda names, own: not _is_directive(names) and names.declares(own)))

    def called(self, opener: int) -> Binding | None:
        """The method or constructor that the parenthesis at a position calls."""
        return self._bind(opener, Names.called)

    def look_up(self, name: str, at: int) -> Binding | None:
        """The variable or field that a bare name would mean at a position."""
        return self._bind(at, lambda names, own: names.look_up(name, own))

    def overridden(self, method: Binding) -> list[Binding]:
        try:
            return overridden(self.members, method)
        except TooDeepError:
            return []

    def type_before(self, end: int) -> Value | None:
        """The type of the chain of names, calls and indexings that ends before a position."""
        return self._ask(end - 1, lambda names, own: names.inference.before(own + 1))

    def inference_at(self, at: int) -> tuple[TypeInference, int] | None:
        """The inference over the declaration at a position, and the position from which its own count."""
        return self._ask(at, lambda names, own: (names.inference, at - own))

    def _bind(self, at: int, question: Callable[[Names, int], Binding | None]) -> Binding | None:
        found = self._ask(at, question)
        if not found or found.at is None:
            return found
        return replace(found, at=found.at + self._starts[bisect_right(self._starts, at) - 1])

    def _ask(self, at: int, question: Callable[[Names, int], _Answer]) -> _Answer | None:
        number = bisect_right(self._starts, at) - 1
        if not 0 <= number < len(self._enclosing):
            return None
        try:
            if number not in self._names:
                self._names[number] = self._read(number)
            if names := self._names[number]:
                names.code.steps = 0
                return question(names, at - self._starts[number])
        except (TooDeepError, RecursionError):
            self._names[number] = None  # its caches may be half filled
        return None

    def _read(self, number: int) -> Names:
        start, end = self._starts[number : number + 2]
        is_header = self._events[number].opens is not None  # it is read less its brace
        outer, opened = (self.resolver.find(name) for name in [*self._enclosing[number : number + 2], ""][:2])
        # A type's members are not in scope in its header, but a record's components see them.
        owner = opened if is_header and opened and opened.kind == "record" else outer
        owner = owner or self.resolver.find(UNNAMED_CLASS) or self.resolver.file
        tokens = self.tokens[start : end - is_header]
        numbers = {at: self._numbers[start + at] for at in positions_of(NUMBER, tokens)}
        return Names(TypeInference(Environment(self.members, owner, tokens, numbers)))

    def _imported(self, at: int) -> Binding | None:
        """A name in an import or package statement."""
        start = at
        while self.tokens[start - 1] == "." and is_name(self.tokens[start - 2]):
            start -= 2
        owner, name = "".join(self.tokens[start : max(at - 1, start)]), self.tokens[at]
        if not is_name(name):
            return None
        if declared := self.resolver.find("".join(self.tokens[start : at + 1])):
            return of_type(declared)
        if self.tokens[start - 1] == "static" and self.tokens[at + 1 : at + 2] == [";"]:
            named = [each for each in self.members.table(owner).get(name, ()) if each.symbol.static]
            # One import brings all overloads.
            return replace(of_member(self.members, named[0]), certain=len(named) == 1) if named else None
        return (
            Binding("package", name, owner)
            if name.islower()
            else Binding("class", name, owner, certain=False)
        )


def _is_directive(names: Names) -> bool:
    return names.code.tokens[names.code.past_modifiers(0)] in ("import", "package")
