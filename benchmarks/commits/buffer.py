"""A document that is open in the server, and what the server offers at an offset of it."""

from benchmarks.client.lsp import Client
from benchmarks.client.positions import Position, line_after_accepting, offset_of, position_after
from benchmarks.scoring import rank_of


class Buffer:
    def __init__(self, client: Client, uri: str, text: str) -> None:
        self.client, self.uri, self.text = client, uri, text
        client.open_document(uri, text)

    def position(self, offset: int) -> Position:
        return position_after(self.text[:offset])

    def offsets(self, span: dict[str, Position]) -> tuple[int, int]:
        return offset_of(self.text, span["start"]), offset_of(self.text, span["end"])

    def replaced(self, start: int, end: int, text: str) -> str:
        return self.text[:start] + text + self.text[end:]

    def replace(self, start: int, end: int, text: str) -> None:
        if start != end or text:
            self.client.change(self.uri, text, self.position(start), self.position(end))
            self.text = self.replaced(start, end, text)

    def ghost(self, cursor: int) -> tuple[str, int]:
        """What accepting puts after the cursor, and how many characters after it that replaces."""
        position = self.position(cursor)
        for item in self.client.ghosts_at(self.uri, position)[:1]:
            start, end = self.offsets(item.get("range") or {"start": position, "end": position})
            text = item["insertText"]
            return (text if isinstance(text, str) else text["value"])[cursor - start :], end - cursor
        return "", 0

    def rank(self, cursor: int, word: str) -> int:
        """The word's place among the list's first ten, from 1; 0 if it is not there."""
        line = self.text[:cursor].rpartition("\n")[2]
        items = self.client.items_at(self.uri, self.position(cursor))[:10]
        return rank_of(word, (line_after_accepting(line, it) for it in items), len(line))
