"""The requests of llama.cpp and of Ollama, and how to tell which of them an address is."""

import math
import re
from collections.abc import Callable, Iterator
from typing import Protocol

from foretype_models.errors import ForetypeError
from foretype_models.pretrained.drafter import Piece, TextPrompt
from foretype_models.pretrained.external.connection import Connection, Json, RefusedError

_NOT_FOUND, _NOT_IMPLEMENTED = 404, 501
_SPECIAL_TOKEN = re.compile(r"<\|\w+\|>|</s>|<(?:fim|file|repo)_\w+>")
_ZERO_WIDTH = "\u200b"
_GREEDY = {"temperature": 0, "repeat_penalty": 1}
_PROBE = TextPrompt("", "}\n", "", "class A {")


class Server(Protocol):
    most_choices: int

    def complete(
        self, prompt: TextPrompt, tokens: int, choices: int, is_cancelled: Callable[[], bool]
    ) -> Iterator[Piece]:
        """The greedy tokens after the whole prompt. One that ends the text is empty."""


def identify(connection: Connection, model: str) -> Server:
    """`model` may be empty if the server has just one. None of the user's code is sent."""
    server: Server
    if "default_generation_settings" in _if_found(connection, "props"):
        server = LlamaCpp(connection, model)
    elif "models" in (tags := _if_found(connection, "api/tags")):
        server = Ollama(connection, _chosen(tags["models"], model))
    else:
        raise ForetypeError("The server is neither llama.cpp nor Ollama")
    if not list(server.complete(_PROBE, 1, 2, lambda: False)):
        raise ForetypeError("The server gives no probabilities: it may be too old")
    return server


class LlamaCpp:
    most_choices = 100

    def __init__(self, connection: Connection, model: str) -> None:
        self._connection, self._named = connection, {"model": model} if model else {}
        self.fills_in = True
        try:
            list(self.complete(_PROBE, 1, 1, lambda: False))
        except RefusedError as refusal:
            if refusal.status != _NOT_IMPLEMENTED:
                raise
            self.fills_in = False

    def complete(
        self, prompt: TextPrompt, tokens: int, choices: int, is_cancelled: Callable[[], bool]
    ) -> Iterator[Piece]:
        # Always the same slot: another would have to read the whole prompt again.
        body: Json = {
            "n_predict": tokens,
            "n_probs": choices,
            "stream": True,
            "cache_prompt": True,
            "id_slot": 0,
        }
        if self.fills_in:  # the gap opens at the start of the line, so that a key changes only the end
            above, line_break, line = prompt.before.rpartition("\n")
            prefix = prompt.context + prompt.heading + above + line_break
            body |= {"input_prefix": prefix, "input_suffix": "\n" + prompt.after}
            body["prompt"] = _without_special_tokens(line)  # only text will do, and only this part is parsed
        else:
            body["prompt"] = self._tokens("".join(prompt) or "\n", is_cancelled)
        if is_cancelled():
            return
        path = "infill" if self.fills_in else "completion"
        for chunk in self._connection.stream(path, body | _GREEDY | self._named, is_cancelled):
            if scores := chunk.get("completion_probabilities"):
                yield _piece(chunk["content"], scores)

    def _tokens(self, text: str, is_cancelled: Callable[[], bool]) -> list[int]:
        """In a prompt that came as text, it would take a user's `<|endoftext|>` for the special token."""
        body = {"content": text, "parse_special": False, "add_special": True, **self._named}
        return [
            it
            for answer in self._connection.stream("tokenize", body, is_cancelled)
            for it in answer["tokens"]
        ]


class Ollama:
    most_choices = 20

    def __init__(self, connection: Connection, model: str) -> None:
        self._connection, self._model = connection, model
        self.fills_in = "insert" in connection.ask("api/show", {"model": model}).get("capabilities", ())

    def complete(
        self, prompt: TextPrompt, tokens: int, choices: int, is_cancelled: Callable[[], bool]
    ) -> Iterator[Piece]:
        body: Json = {"model": self._model, "logprobs": True, "top_logprobs": choices}
        body["options"] = {"num_predict": tokens, **_GREEDY}
        prompt = TextPrompt(*map(_without_special_tokens, prompt))  # it takes text only
        if self.fills_in:
            prefix = prompt.context + prompt.heading + prompt.before
            body |= {"prompt": prefix or "\n", "suffix": "\n" + prompt.after}
        else:
            body |= {"prompt": "".join(prompt) or "\n", "raw": True}
        for chunk in self._connection.stream("api/generate", body, is_cancelled):
            if scores := chunk.get("logprobs"):
                yield _piece(chunk["response"], scores)


def _without_special_tokens(text: str) -> str:
    """An invisible character keeps their spelling text. A draft ends where the model copies it."""
    return _SPECIAL_TOKEN.sub(lambda it: it[0][0] + _ZERO_WIDTH + it[0][1:], text)


def _if_found(connection: Connection, path: str) -> Json:
    try:
        return connection.ask(path)
    except RefusedError as refusal:
        if refusal.status != _NOT_FOUND:
            raise
        return {}


def _chosen(models: list[Json], wanted: str) -> str:
    """Ollama passes the prompts of a cloud model on to another host, which the status could not show."""
    local = [it["name"] for it in models if not it.get("remote_host")]
    found = [it for it in local if wanted in ("", it, it.removesuffix(":latest"))]
    if len(found) != 1:
        names = ", ".join(local[:10]) or "it has none"
        raise ForetypeError(
            f'End the address with "#" and the name of one of Ollama\'s local models: {names}'
        )
    return str(found[0])


def _piece(text: str, scores: list[Json]) -> Piece:
    """A server joins the tokens of one character."""
    rivals = scores[0].get("top_logprobs", []) if len(scores) == 1 else []
    alternatives = tuple(
        (it["token"], math.exp(it["logprob"]))
        for it in rivals
        if it["token"] not in ("", scores[0]["token"])
        and it["logprob"] is not None
        and "\ufffd" not in it["token"]
        and not _SPECIAL_TOKEN.fullmatch(it["token"])
    )
    probability = math.exp(sum(it["logprob"] for it in scores))
    return Piece(
        "" if _SPECIAL_TOKEN.fullmatch(text) or _ZERO_WIDTH in text else text, probability, alternatives
    )
