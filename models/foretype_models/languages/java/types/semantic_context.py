"""The result of analysing a place: what is in scope there, and what is expected."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from foretype_models.experts.binder import Semantics
from foretype_models.languages.java.syntax.code import simple_name
from foretype_models.languages.java.syntax.declarations import Symbol, TypeRef
from foretype_models.languages.java.types.expectations import TypeInference
from foretype_models.languages.java.types.expressions import Value
from foretype_models.languages.java.types.members import Visible
from foretype_models.languages.java.types.type_scope import TypeScope
from foretype_models.text.tokens import STRING, is_name

Place = Literal["top", "import", "members", "parameters", "code"]


class CursorAnalysis(NamedTuple):
    """The analysis behind a `SemanticContext`, which the rules ask further questions."""

    inference: TypeInference
    wanted: tuple[TypeRef, ...]  # the expected types but Object, one for each overload
    scope: TypeScope | None = None  # outside a dot
    receiver: Value | None = None  # after one


@dataclass(frozen=True, slots=True)
class SemanticContext(Semantics):
    place: Place = "top"  # `import` covers the package line and module-info.java too
    after_dot: bool = False  # or after `::`
    names: Mapping[str, Visible] = field(default_factory=dict)
    """After a dot the receiver's accessible members, none if its type is unknown. Else all in scope."""
    exhaustive: bool = False  # the receiver and all its supertypes are known: any other name is invented
    expected: TypeRef | None = None  # the type that the expression being written should have, qualified
    fitting: frozenset[str] = frozenset()  # those of `names` whose value or result has that type
    hints: tuple[str, ...] = ()
    """Names the next may resemble: the callee's parameter, the variable assigned, the getter returning."""
    called_for: frozenset[str] = frozenset()
    """What this place asks for: methods left to override, an enum's cases, an annotation's elements."""
    declaring: TypeRef | None = None  # a name is about to be declared, with this type
    enclosing_type: str = ""  # simple names
    enclosing_method: str = ""
    nearby: tuple[str, ...] = ()
    """Outside a dot, the nearest of `names` first, without those of Object, the package and java.lang."""
    naming: bool = False  # a name is about to be declared with no type before it, such as an enum's constant
    labelling: bool = False  # between `case` and its arrow or colon
    specialised: Callable[[Symbol], Symbol] | None = field(default=None, compare=False)
    """Gives a symbol of `names` the receiver's type arguments: `add(E)` becomes `add(Dog)`."""
    analysis: CursorAnalysis | None = field(default=None, compare=False)

    @property
    def follows_type(self) -> bool:
        return bool(self.declaring)

    @property
    def is_new_name(self) -> bool:
        return bool(self.declaring) or self.naming

    @property
    def receiver_type(self) -> str:
        receiver = self.analysis and self.analysis.receiver
        return simple_name(receiver.type.name) + "[]" * (receiver.type.dimensions > 0) if receiver else ""

    def is_in_scope(self, word: str) -> bool:
        return word in self.names

    def allows(self, token: str, above: list[str]) -> bool:
        if not self.after_dot:
            return True
        if is_name(token):
            return not self.exhaustive or token in self.names
        receiver = above[-2] if len(above) > 1 else ")"
        is_value = receiver in (")", "this", "super", STRING) or (is_name(receiver) and receiver[0].islower())
        if above[-1] == "::":
            return token == "<" or (token == "new" and not is_value)
        if token == "new":
            return is_value  # `outer.new Inner()`
        return token in ("<", "*") or (token in ("class", "this", "super") and not is_value)
