"""Lays a prompt out in a model's tokens, so that a key changes only its end and it fits the cache."""

from typing import NamedTuple, TypeVar

from foretype_models.pretrained.byte_tokenizer import ByteTokenizer
from foretype_models.pretrained.drafter import TextPrompt
from foretype_models.pretrained.kv_cache import MAX_PROMPT, Tokens
from foretype_models.pretrained.model_folder import Manifest
from foretype_models.pretrained.prompt_text import plain, whole_lines

_MAX_CHARACTERS = 16 * MAX_PROMPT  # no more is tokenised
_Cuttable = TypeVar("_Cuttable", str, Tokens)


class TokenPrompt(NamedTuple):
    tokens: Tokens
    unfinished: str  # the text between them and the cursor, whose tokens depend on what follows


def lay_out(prompt: TextPrompt, tokenizer: ByteTokenizer, manifest: Manifest) -> TokenPrompt:
    context, after, heading = (whole_lines(it) for it in (prompt.context, prompt.after, prompt.heading))
    if manifest.fill_in_tokens is None:
        text = _end(context + after + heading + prompt.before, _MAX_CHARACTERS)
        tokens, unfinished = tokenizer.encode_unfinished(plain(text))
        start = tokenizer.encode("\n") if manifest.start_token is None else (manifest.start_token,)
        return TokenPrompt(start + _end(tokens, MAX_PROMPT - len(start)), unfinished)
    # The gap opens at the start of the cursor's line, so what is typed comes after the suffix.
    above, line_break, line = prompt.before.rpartition("\n")
    prefix = tokenizer.encode(plain(_end(context + heading + above + line_break, _MAX_CHARACTERS)))
    suffix = tokenizer.encode(plain("\n" + after[:_MAX_CHARACTERS]))[: MAX_PROMPT // 4]
    middle, unfinished = tokenizer.encode_unfinished(plain(_end(line, _MAX_CHARACTERS)))
    prefix, middle = _end(prefix, MAX_PROMPT * 7 // 8 - len(suffix) - 3), _end(middle, MAX_PROMPT // 8)
    marks = manifest.fill_in_tokens
    return TokenPrompt((marks[0], *prefix, marks[1], *suffix, marks[2], *middle), unfinished)


def _end(items: _Cuttable, limit: int) -> _Cuttable:
    """At most the last `limit`. The cut moves in strides, since each move costs the whole cache."""
    excess, stride = max(len(items) - limit, 0), limit // 4
    return items[excess + -excess % stride :]
