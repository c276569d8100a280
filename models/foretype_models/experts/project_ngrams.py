"""The expert on the project: what followed these tokens in its other files, and which names they use."""

import numpy as np

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.project import followers, project_view
from foretype_models.project.project_view import ProjectMatches
from foretype_models.tensors.arrays import Floats

_MOST_FILES = 500  # all projects larger than this look alike to the mixer


class ProjectNgrams(Expert):
    name = "project counts"
    description = "What followed the same tokens in the project's other files, above all in like ones."
    feature_names = project_view.FEATURE_NAMES
    context_feature_names = ("files", *followers.total_names(project_view.TABLES))

    def propose(self, context: CompletionContext) -> list[str]:
        matches = context.cached(self.matches)
        return matches.propose(context.typed) if matches else []

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        if matches := context.cached(self.matches):
            return matches.describe(candidates)
        return np.zeros((len(candidates), len(self.feature_names)))

    def context_features(self, context: CompletionContext) -> Floats:
        if matches := context.cached(self.matches):
            return followers.describe_totals(
                [min(len(matches.view.counts.keys), _MOST_FILES)], matches.tables
            )
        return np.zeros(len(self.context_feature_names))

    def matches(self, context: CompletionContext) -> ProjectMatches | None:
        return ProjectMatches(context.project, context.above) if context.project else None
