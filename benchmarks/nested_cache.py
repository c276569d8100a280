"""The baseline: a nested 6-gram cache as a language server, with no trained model.

After Hellendoorn and Devanbu 2017: Jelinek-Mercer counts for the project, the folder and the open file,
mixed by how deep each one matched. It is not tuned, and not built for speed.

    python -m benchmarks.replay PROJECT --server "python -m benchmarks.nested_cache"
"""

import json
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlparse
from urllib.request import url2pathname

from benchmarks.client.channels import Pipes
from benchmarks.client.lsp import Json
from benchmarks.client.positions import Position, offset_of, width
from benchmarks.tokens import WORD, lex

_ORDER = 6
_GHOST_THRESHOLD = 0.5  # ghost text runs on while the whole of it is this likely

Table = defaultdict[tuple[str, ...], Counter[str]]  # the tokens that followed each context


class NestedCache:
    def __init__(self) -> None:
        self._project: Table = defaultdict(Counter)
        self._folders: defaultdict[Path, Table] = defaultdict(lambda: defaultdict(Counter))

    def count(self, file: Path) -> None:
        tokens = _tokens(file.read_text("utf-8-sig", "replace"))
        for table in (self._project, self._folders[file.parent]):
            for index, token in enumerate(tokens):
                for length in range(min(_ORDER, index + 1)):
                    table[tuple(tokens[index - length : index])][token] += 1

    def predict(
        self, folder: Path, above: list[str], below: list[str], prefix: str = ""
    ) -> list[tuple[str, float]]:
        """The tokens that start with `prefix`, with their probabilities, likeliest first."""
        scopes = [_followers(table, above) for table in (self._project, self._folders[folder])]
        scores: defaultdict[str, float] = defaultdict(float)
        confidence = 0.0
        for levels in filter(None, [*scopes, _followers_in((above, below), above)]):
            own = 1 - 0.5 ** len(levels)
            share = (1 / (1 - own)) / (1 / (1 - own) + 1 / (1 - confidence)) if scores else 1.0
            for token in scores:
                scores[token] *= 1 - share
            for depth, level in enumerate(levels):
                weight = share * 0.5 ** (len(levels) - max(depth, 1)) / level.total()
                for token, count in level.items():
                    if token.startswith(prefix):
                        scores[token] += weight * count
            confidence = max(confidence, own)
        return sorted(scores.items(), key=lambda entry: -entry[1])

    def complete(self, folder: Path, text: str, position: Position) -> list[Json]:
        cursor = offset_of(text, position)
        prefix = re.findall(r"[\w$]*\Z", text[max(cursor - 80, 0) : cursor])[0]
        best = self.predict(folder, _tokens(text[: cursor - len(prefix)]), _tokens(text[cursor:]), prefix)
        words = [token for token, _ in best[:80] if WORD.fullmatch(token)][:10]
        span = {"start": {**position, "character": position["character"] - width(prefix)}, "end": position}
        return [
            {"label": word, "sortText": f"{rank:02}", "textEdit": {"range": span, "newText": word}}
            for rank, word in enumerate(words)
        ]

    def ghost(self, folder: Path, text: str, position: Position) -> list[Json]:
        cursor = offset_of(text, position)
        above, below, likelihood = _tokens(text[:cursor]), _tokens(text[cursor:]), 1.0
        line: list[str] = []
        while len(line) < 20 and not {";", "{", "}"} & set(line):
            token, probability = next(iter(self.predict(folder, above + line, below)), ("", 0.0))
            likelihood *= probability
            if likelihood < _GHOST_THRESHOLD or token == '"':
                break
            line.append(token)
        return [{"insertText": " ".join(line)}] if any(map(WORD.match, line)) else []


def _tokens(text: str) -> list[str]:
    """All string and character literals are one token."""
    return [sys.intern('"' if token[0] in "\"'" else token) for token in lex(text)]


def _followers(table: Table, context: list[str]) -> list[Counter[str]]:
    """The counts after each end of `context` that the table knows, shortest first."""
    ends = (tuple(context[len(context) - length :]) for length in range(min(_ORDER, len(context) + 1)))
    return [table[end] for end in ends if end in table]


def _followers_in(parts: Sequence[list[str]], context: list[str]) -> list[Counter[str]]:
    """The same as `_followers`, by scanning, since the open file changes at every request."""
    levels = [Counter[str]() for _ in range(_ORDER)]
    for tokens in parts:
        for index, token in enumerate(tokens):
            levels[0][token] += 1
            for length in range(1, min(_ORDER, index + 1, len(context) + 1)):
                if tokens[index - length] != context[-length]:
                    break
                levels[length][token] += 1
    return [level for level in levels if level]


def _path(uri: str) -> Path:
    return Path(url2pathname(urlparse(uri).path))


def _handle(cache: NestedCache, texts: dict[str, str], method: str, params: Json) -> Any:
    uri = params.get("textDocument", {}).get("uri")
    match method:
        case "initialize":
            for file in _path(params["rootUri"]).rglob("*.java"):
                cache.count(file)
            return {"capabilities": {}}
        case "foretype/status":
            return {"indexing": False, "learning": False}
        case "textDocument/didOpen":
            texts[uri] = params["textDocument"]["text"]
        case "textDocument/didSave":
            cache.count(_path(uri))
        case "textDocument/didChange":
            for change in params["contentChanges"]:
                start, end = (offset_of(texts[uri], change["range"][side]) for side in ("start", "end"))
                texts[uri] = texts[uri][:start] + change["text"] + texts[uri][end:]
        case "textDocument/completion":
            return cache.complete(_path(uri).parent, texts[uri], params["position"])
        case "textDocument/inlineCompletion":
            return cache.ghost(_path(uri).parent, texts[uri], params["position"])
        case "exit":
            sys.exit()
    return None


def main() -> None:
    cache, pipes = NestedCache(), Pipes(sys.stdout.buffer, sys.stdin.buffer)
    texts: dict[str, str] = {}
    for message in map(json.loads, pipes.bodies()):
        result = _handle(cache, texts, message["method"], message.get("params", {}))
        if "id" in message:
            pipes.send(json.dumps({"jsonrpc": "2.0", "id": message["id"], "result": result}).encode())


if __name__ == "__main__":
    main()
