"""The built-in `Decoder`: a converted model on onnxruntime."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.continuations import Continuations
from foretype_models.pretrained.drafter import DraftRequest, Piece, TextPrompt
from foretype_models.pretrained.kv_cache import Cancelled, KVCache
from foretype_models.pretrained.model_folder import read_manifest
from foretype_models.pretrained.prompt_layout import lay_out
from foretype_models.pretrained.prompt_text import plain
from foretype_models.pretrained.speculation import Speculator
from foretype_models.pretrained.token_healing import Choice, first_choices, likeliest
from foretype_models.pretrained.transformer import Transformer

_CHOICES = 9
_MAX_TOKENS = 64
_MAX_INVOKED_TOKENS = 256


class OnnxDecoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._manifest = read_manifest(folder)
        self._tokenizer = ByteTokenizer(folder, self._manifest)
        self._cache = KVCache(Transformer(folder, self._manifest, threads))

    def read_ahead(self, prompt: TextPrompt, is_cancelled: Callable[[], bool]) -> None:
        tokens, unfinished = lay_out(prompt, self._tokenizer, self._manifest)
        with suppress(Cancelled):
            first_choices(Continuations(self._cache, tokens, is_cancelled), self._tokenizer, unfinished, 1)

    def decode(self, request: DraftRequest, is_cancelled: Callable[[], bool]) -> Iterator[Piece]:
        with suppress(Cancelled):
            yield from _pieces(self._choices(request, is_cancelled))

    def _choices(self, request: DraftRequest, is_cancelled: Callable[[], bool]) -> Iterator[list[Choice]]:
        """At each step the token that is written, then its rivals."""
        prompt = lay_out(request.prompt, self._tokenizer, self._manifest)
        model = Continuations(self._cache, prompt.tokens, is_cancelled)
        speculator = Speculator(self._tokenizer, prompt, plain(request.guess))
        choices = first_choices(model, self._tokenizer, prompt.unfinished, _CHOICES, speculator.drafts)
        for _ in range(_MAX_INVOKED_TOKENS if request.is_invoked else _MAX_TOKENS):
            if not choices or not choices[0].text:
                return
            yield choices
            path = choices[0].path
            row = model.after(path, partial(speculator.drafts, path))
            choices = [
                Choice((*path, it), self._tokenizer.spellings[it], float(row[it]))
                for it in likeliest(row, _CHOICES).tolist()
            ]


def _pieces(steps: Iterator[list[Choice]]) -> Iterator[Piece]:
    """A token that ends inside a character is joined to the next."""
    held, weight = b"", 1.0
    for choices in steps:
        texts = [(_whole(held + it.text) if it.text else "", weight * it.probability) for it in choices]
        if texts[0][0]:
            yield Piece(*texts[0], tuple(it for it in texts[1:] if it[0]))
            held, weight = b"", 1.0
        else:
            held, weight = held + choices[0].text, texts[0][1]


def _whole(text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError:
        return ""
