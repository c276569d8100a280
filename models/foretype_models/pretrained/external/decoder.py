"""The `Decoder` that asks the user's own server."""

import re
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterator
from urllib.parse import unquote, urldefrag

from foretype_models.pretrained.drafter import DraftRequest, Piece, TextPrompt
from foretype_models.pretrained.external.connection import Connection
from foretype_models.pretrained.external.servers import identify
from foretype_models.pretrained.prompt_text import plain_prompt

_CHOICES = 9
_MAX_TOKENS, _MAX_INVOKED_TOKENS = 64, 256
# What may be the start of a longer token: the last hump of a name, or a word with the symbols before it.
_UNFINISHED = re.compile(r"(?:(?<=[a-z])[A-Z][a-z]*|\s?[^\w\s]*_?(?:[A-Z]*[a-z]*|\n))\Z")
_LONGEST_UNFINISHED = 24
_MOST_SPLITS = 4  # each costs a request
_NEGLIGIBLE = 0.1  # of the probability found so far
_MOST_REMEMBERED = 32


class ServerDecoder:
    def __init__(self, address: str, may_use_proxy: bool) -> None:
        """After a `#`, the address may name one of the server's models."""
        url, model = urldefrag(address)
        self._server = identify(Connection(url, may_use_proxy), unquote(model))
        self._next_tokens: OrderedDict[TextPrompt, list[tuple[str, float]]] = OrderedDict()

    def read_ahead(self, prompt: TextPrompt, is_cancelled: Callable[[], bool]) -> None:
        self._first_piece(plain_prompt(prompt), is_cancelled)

    def decode(self, request: DraftRequest, is_cancelled: Callable[[], bool]) -> Iterator[Piece]:
        prompt = plain_prompt(request.prompt)
        first = self._first_piece(prompt, is_cancelled)
        if is_cancelled() or (first and not first.text):
            return
        if first:
            yield first
            prompt = prompt._replace(before=prompt.before + first.text)
        tokens = _MAX_INVOKED_TOKENS if request.is_invoked else _MAX_TOKENS
        for piece in self._server.complete(prompt, tokens, _CHOICES, is_cancelled):
            if not piece.text:
                return
            yield piece

    def _first_piece(self, prompt: TextPrompt, is_cancelled: Callable[[], bool]) -> Piece | None:
        """Lets the model spell the end of the prompt itself, likeliest split first. None if it would not.

        A server takes a prompt's end for a token's end, and so would never finish ` ret` as ` return`.
        """
        match = _UNFINISHED.search(prompt.before, max(len(prompt.before) - _LONGEST_UNFINISHED, 0))
        assert match
        finished, unfinished = prompt.before[: match.start()], match[0]
        splits: dict[str, float] = {"": 1.0}  # starts of the unfinished text, and their probabilities
        found: dict[str, float] = defaultdict(float)  # texts after the cursor
        unlisted = 0.0
        for _ in range(_MOST_SPLITS):
            start = max(splits, key=splits.__getitem__, default=None)
            if start is None or (weight := splits.pop(start)) < _NEGLIGIBLE * sum(found.values()):
                break
            choices = self._choices(prompt._replace(before=finished + start), is_cancelled)
            for token, probability in choices:
                text = start + token
                if token and unfinished.startswith(text):
                    splits[text] = splits.get(text, 0) + weight * probability
                elif text.startswith(unfinished):
                    found[text[len(unfinished) :]] += weight * probability
            unlisted += weight * _unlisted(choices, unfinished[len(start) :])
        if not (total := sum(found.values())):
            return None
        best, *others = sorted(
            ((text, it / (total + unlisted)) for text, it in found.items()), key=lambda it: -it[1]
        )
        return Piece(*best, tuple(it for it in others if it[0])[: _CHOICES - 1])

    def _choices(self, prompt: TextPrompt, is_cancelled: Callable[[], bool]) -> list[tuple[str, float]]:
        """The likeliest next tokens. They are remembered, since each letter of a word needs the same."""
        if prompt not in self._next_tokens:
            if not (
                pieces := list(self._server.complete(prompt, 1, self._server.most_choices, is_cancelled))
            ):
                return []
            self._next_tokens[prompt] = [(pieces[0].text, pieces[0].probability), *pieces[0].alternatives]
            if len(self._next_tokens) > _MOST_REMEMBERED:
                self._next_tokens.popitem(last=False)
        return self._next_tokens[prompt]


def _unlisted(choices: list[tuple[str, float]], start: str) -> float:
    """Estimates the probability of the tokens that begin with `start` and are not among the choices."""
    if not (listed := sum(it for _, it in choices)):
        return 0
    fitting = sum(it for token, it in choices if token.startswith(start))
    return max((1 - listed) * fitting / listed, min(1 - listed, choices[-1][1]))
