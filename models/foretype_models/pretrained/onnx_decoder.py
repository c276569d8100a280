"""The built-in `Decoder`: a converted model on onnxruntime."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.continuations import Continuations, Step
from foretype_models.pretrained.drafter import DraftRequest, Piece, TextPrompt
from foretype_models.pretrained.gap import Gap, is_looping
from foretype_models.pretrained.kv_cache import Cancelled, KVCache
from foretype_models.pretrained.line_search import MAX_LINE_TOKENS, best_line
from foretype_models.pretrained.model_folder import read_manifest
from foretype_models.pretrained.prompt_layout import lay_out
from foretype_models.pretrained.prompt_text import plain
from foretype_models.pretrained.token_healing import first_step
from foretype_models.pretrained.transformer import Transformer

_MAX_TOKENS = 64
_MAX_BODY_TOKENS = 192


class OnnxDecoder:
    def __init__(self, folder: Path, threads: int) -> None:
        self._manifest = read_manifest(folder)
        self._tokenizer = ByteTokenizer(folder, self._manifest)
        self._cache = KVCache(Transformer(folder, self._manifest, threads))

    def read_ahead(self, prompt: TextPrompt, is_cancelled: Callable[[], bool]) -> None:
        with suppress(Cancelled):
            first_step(self._after(prompt, "", is_cancelled))

    def decode(self, request: DraftRequest, is_cancelled: Callable[[], bool]) -> Iterator[Piece]:
        with suppress(Cancelled):
            if request.is_invoked:
                yield from _pieces(self._invoked(request, is_cancelled))
            else:
                model = self._after(request.prompt, request.guess, is_cancelled)
                yield from _pieces(islice(_greedy(model, first_step(model)), _MAX_TOKENS))

    def _after(self, prompt: TextPrompt, guess: str, is_cancelled: Callable[[], bool]) -> Continuations:
        tokens = lay_out(prompt, self._tokenizer, self._manifest)
        return Continuations(self._cache, self._tokenizer, tokens, plain(guess), is_cancelled)

    def _invoked(self, request: DraftRequest, is_cancelled: Callable[[], bool]) -> Iterator[Step]:
        gap, prompt = Gap.of(request), request.prompt
        is_blank = not gap.typed.strip()
        if is_blank:  # the model indents the line itself, since an editor's indent is too deep for a `}`
            prompt = prompt._replace(before=prompt.before.rstrip(" \t"))
        model = self._after(prompt, "", is_cancelled)
        line = best_line(model, gap, knows_after=self._manifest.fill_in_tokens is not None)
        steps = [it for it in line if it[0].text]
        yield from _without_indent(steps) if is_blank else steps
        first, line_break, start = b"".join(it[0].text for it in line).partition(b"\n")
        if line_break and len(steps) == len(line) and not gap.rest:
            body = islice(_greedy(model, model.step(line[-1][0].path)), _MAX_BODY_TOKENS)
            written = ("" if is_blank else gap.typed) + first.decode(errors="ignore")
            yield from _whole_lines(body, gap, written, start.rpartition(b"\n")[2])


def _greedy(model: Continuations, step: Step) -> Iterator[Step]:
    while step and step[0].text:
        yield step
        step = model.step(step[0].path)


def _without_indent(steps: list[Step]) -> list[Step]:
    for at, step in enumerate(steps):
        if step[0].text.strip():
            return [[it._replace(text=it.text.lstrip(b" \t")) for it in step], *steps[at + 1 :]]
    return []


def _whole_lines(steps: Iterable[Step], gap: Gap, first_line: str, indent: bytes) -> Iterator[Step]:
    """Each line is held back until it has ended and is known to belong in the gap."""
    written, held, text = [first_line], list[Step](), indent
    for step in steps:
        held.append(step)
        *ended, text = (text + step[0].text).split(b"\n")
        line = (ended[0] if ended else text).decode(errors="ignore")
        if len(held) > MAX_LINE_TOKENS or is_looping(line) or (ended and gap.is_filled_before(line, written)):
            return
        if ended:
            yield from held
            written, held = [*written, line], []


def _pieces(steps: Iterable[Step]) -> Iterator[Piece]:
    """A token that ends inside a character is joined to the next."""
    held, weight = b"", 1.0
    for step in steps:
        texts = [(_decoded(held + it.text) if it.text else "", weight * it.probability) for it in step]
        if texts[0][0]:
            yield Piece(*texts[0], tuple(it for it in texts[1:] if it[0]))
            held, weight = b"", 1.0
        else:
            held, weight = held + step[0].text, texts[0][1]


def _decoded(text: bytes) -> str:
    try:
        return text.decode()
    except UnicodeDecodeError:
        return ""
