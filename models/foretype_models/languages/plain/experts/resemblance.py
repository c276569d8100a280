"""The expert on how much a word looks like those around it, and on the same name in another spelling."""

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.experts.nearby_names import NearbyNames, resemblance_feature_names
from foretype_models.tensors.arrays import Floats
from foretype_models.text.pieces import camel_case, capitalised, pieces_of
from foretype_models.text.source_file import stem_of
from foretype_models.text.tokens import is_name

_GROUPS = ("last name", "name before last", "recent names", "earlier names", "names below", "file")
_RESPELT_NAMES = 3


class PlainResemblance(Expert):
    name = "resemblance"
    description = "How much a word looks like those around it, and other spellings of the last names."
    feature_names = (*resemblance_feature_names(_GROUPS), "respelt", "is what is typed")

    def propose(self, context: CompletionContext) -> list[str]:
        """What is typed may be a whole word, though it is new."""
        return [*context.cached(_respelt), *filter(None, [context.typed])]

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        respelt = context.cached(_respelt)
        own = np.array([(word in respelt, False) for word in candidates], np.float32)
        return np.column_stack([context.cached(_nearby).describe(candidates), own])

    def compare(self, context: CompletionContext, candidates: list[str], features: Floats) -> None:
        features[:, -1] = [word == context.typed for word in candidates]


def _recent(context: CompletionContext) -> list[str]:
    return [it for it in context.above[-120:] if is_name(it)]


def _nearby(context: CompletionContext) -> NearbyNames:
    recent, below = context.cached(_recent), [it for it in context.below[:40] if is_name(it)]
    stem = stem_of(context.query.key)
    return NearbyNames([recent[-1:], recent[-2:-1], recent[-6:-2], recent[:-6], below, [stem]])


def _respelt(context: CompletionContext) -> list[str]:
    names = context.cached(_recent)[-_RESPELT_NAMES:]
    spellings = (
        (camel_case(pieces), capitalised(camel_case(pieces)), "_".join(pieces))
        for pieces in map(pieces_of, names)
    )
    return [it for each in spellings for it in each if it not in names]
