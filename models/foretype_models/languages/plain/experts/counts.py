"""The experts on the project's other files: the plain ones, and those of Java."""

from foretype_models.experts.context import CompletionContext
from foretype_models.experts.document_network import DocumentNetwork
from foretype_models.experts.project_ngrams import ProjectNgrams
from foretype_models.languages.plain.syntax import QUOTES
from foretype_models.project.project_view import ProjectMatches, ProjectView
from foretype_models.text.tokens import LINE_BREAK, STRING

_CONTEXT = 100  # tokens


class PlainNgrams(ProjectNgrams):
    def matches(self, context: CompletionContext) -> ProjectMatches | None:
        project = context.project
        return ProjectMatches(project, _as_stored(context.above[-_CONTEXT:])) if project else None


class JavaNgrams(ProjectNgrams):
    name = "Java's counts"
    description = "What followed the same tokens in the project's Java, and which names that uses."

    def __init__(self, network: DocumentNetwork) -> None:
        super().__init__(network)
        self._view: ProjectView | None = None

    def matches(self, context: CompletionContext) -> ProjectMatches | None:
        counts, key = context.query.snapshot.counts, context.query.key
        if not counts.keys:
            return None
        if not self._view or self._view.counts is not counts or self._view.key != key:
            self._view = ProjectView(counts, key)
        self._view.weigh_files_near(context.above[: len(context.above) - len(context.generated)])
        return ProjectMatches(self._view, [it for it in context.above[-_CONTEXT:] if not it.isspace()])


def _as_stored(tokens: list[str]) -> list[str]:
    """With a placeholder for each number and for the inside of each closed string, as in a record."""
    stored: list[str] = []
    opened: int | None = None
    for token in tokens:
        if opened is not None and token == stored[opened]:
            stored[opened + 1 :], opened = [STRING], None
        elif token == LINE_BREAK:
            opened = None
        elif opened is None and token in QUOTES:
            opened = len(stored)
        stored.append(STRING if token[0].isdigit() else token)
    return stored
