"""Searches the project, on the network's behalf, for code like that above the cursor."""

from collections.abc import Sequence

from foretype_models.experts.context import CompletionContext
from foretype_models.project.retrieval import similar_chunks, similar_files

_RENEW_EVERY, _LOOK_BACK = 32, 512  # tokens


class Retriever:
    """Keeps one document's last result, which holds for many keystrokes."""

    def __init__(self) -> None:
        self._asked: tuple[object, ...] = ()
        self._found: Sequence[tuple[str, int]] = ()

    def search(self, context: CompletionContext, size: int) -> Sequence[tuple[str, int]]:
        """Chunks of `size` tokens, the best first, each as its file's key and its start."""
        end, counts = len(context.above) // _RENEW_EVERY * _RENEW_EVERY, context.query.snapshot.counts
        recent = context.above[max(end - _LOOK_BACK, 0) : end]
        files = similar_files(context.project) if context.project else []
        if (asked := (counts, files, recent, size)) != self._asked:
            self._asked, self._found = asked, similar_chunks(counts, files, recent, size)
        return self._found
