"""The expert on how much a candidate looks like the names around it, as `fooBar` does after `FooBar`."""

from collections.abc import Sequence

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.experts.nearby_names import NearbyNames, resemblance_feature_names
from foretype_models.languages.java.context import semantics_at
from foretype_models.languages.java.experts.name_generation import (
    element_names,
    generate_names,
    missing_accessors,
    names_after_members,
    names_used_below,
)
from foretype_models.languages.java.syntax.declarations import TypeRef
from foretype_models.tensors.arrays import Floats
from foretype_models.text.source_file import stem_of
from foretype_models.text.tokens import is_name

_GROUPS = (
    "last name",
    "name before last",
    "recent names",
    "earlier names",
    "hints",
    "declared type",
    "expected type",
    "method",
    "class",
)
_SOURCES = {  # of new names; each gives a feature, which falls with the rank
    "named after its type": generate_names,
    "named after a member": names_after_members,
    "named after a collection": element_names,
    "missing accessor": missing_accessors,
    "used below": names_used_below,
}


class Resemblance(Expert):
    name = "resemblance"
    description = "How much a name looks like those around it, and the usual names for a declaration."
    feature_names = (*resemblance_feature_names(_GROUPS), *_SOURCES)

    def propose(self, context: CompletionContext) -> list[str]:
        return [name for source in _SOURCES.values() for name in context.cached(source)]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        of_new_names = np.zeros((len(candidates), len(_SOURCES)), np.float32)
        for column, source in enumerate(_SOURCES.values()):
            if order := {name: 6 / (6 + at) for at, name in enumerate(context.cached(source))}:
                of_new_names[:, column] = [order.get(word, 0) for word in candidates]
        return np.column_stack([context.cached(_nearby_names).describe(candidates), of_new_names])


def _nearby_names(context: CompletionContext) -> NearbyNames:
    semantics, recent = semantics_at(context), [token for token in context.above[-80:] if is_name(token)]
    groups = [
        recent[-1:],
        recent[-2:-1],
        recent[-6:-2],
        recent[:-6],
        semantics.hints,
        _names_in(semantics.declaring),
        _names_in(semantics.expected),
        [semantics.enclosing_method],
        [semantics.enclosing_type, stem_of(context.query.key)],
    ]
    return NearbyNames(groups)


def _names_in(reference: TypeRef | None) -> Sequence[str]:
    return [part.name.rpartition(".")[2] for part in (reference, *reference.arguments)] if reference else ()
