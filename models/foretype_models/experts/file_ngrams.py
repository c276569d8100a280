"""The expert on the open file: what followed these tokens above and below the cursor, and what is near."""

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.expert import Expert
from foretype_models.project import file_counts, followers
from foretype_models.tensors.arrays import Floats


class FileNgrams(Expert):
    name = "file counts"
    description = "What followed the same tokens elsewhere in this file."
    feature_names = file_counts.FEATURE_NAMES
    context_feature_names = ("tokens above", "tokens below", *followers.total_names(file_counts.TABLES))

    def propose(self, context: CompletionContext) -> list[str]:
        return context.file_counts.propose(context.typed)

    def features(self, context: CompletionContext, candidates: list[str]) -> Floats:
        return context.file_counts.describe(candidates)

    def context_features(self, context: CompletionContext) -> Floats:
        return followers.describe_totals([len(context.above), len(context.below)], context.file_counts.tables)
