"""The model's predictions after one prompt, for any path of further tokens."""

from collections.abc import Callable, Sequence

from foretype_models.pretrained.kv_cache import KVCache, Tokens
from foretype_models.pretrained.transformer import Floats


class Continuations:
    """Each call may raise `Cancelled`."""

    def __init__(self, cache: KVCache, prompt: Tokens, is_cancelled: Callable[[], bool]) -> None:
        self._cache, self._prompt, self._is_cancelled = cache, prompt, is_cancelled
        cache.prefill(prompt, is_cancelled)

    def after(self, path: Tokens, drafts: Callable[[], Sequence[Tokens]] = tuple) -> Floats:
        """The next token's probabilities. If they cost a pass, it reads the paths from `drafts` too."""
        paths = [path] if self._cache.has_read(self._prompt + path) else [path, *drafts()]
        starts = [it[:end] for it in paths[1:] for end in range(min(len(path), len(it)), len(it) + 1)]
        return self.after_each([path, *starts])[0]

    def after_each(self, paths: Sequence[Tokens]) -> list[Floats]:
        self._cache.read(self._prompt, paths, self._is_cancelled)
        return self._cache.distributions(self._prompt, paths)
