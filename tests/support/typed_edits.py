"""A document that is edited through the protocol. In a text, `⟦old→new⟧` is typed a key at a time."""

import re

import pytest

from benchmarks.client.positions import position_after

EDIT = re.compile("⟦(.*?)→(.*?)⟧", re.DOTALL)


class Buffer:
    def __init__(self, client, uri, marked):
        self.client, self.uri, self.text, self.cursor = client, uri, EDIT.sub(r"\1", marked), 0
        client.open(uri, self.text)
        for edit in EDIT.finditer(marked):
            self.cursor = len(EDIT.sub(r"\2", marked[: edit.start()]))
            self.replace(self.cursor, self.cursor + len(edit[1]), "")
            for key in re.findall(r"\r\n|.", edit[2], re.DOTALL):
                self.replace(self.cursor, self.cursor, key)

    def position(self, offset):
        return position_after(self.text[:offset], "utf-16")

    def replace(self, start, end, text):
        change = {"range": {"start": self.position(start), "end": self.position(end)}, "text": text}
        self.client.notify("textDocument/didChange", textDocument={"uri": self.uri}, contentChanges=[change])
        self.text, self.cursor = self.text[:start] + text + self.text[end:], start + len(text)

    def ask(self, method="foretype/nextEdit"):
        place = {"textDocument": {"uri": self.uri}, "position": self.position(self.cursor)}
        return self.client.request(method, **place)

    def offered(self):
        return next(iter(self.ask()["edits"]), None)

    def apply(self, edit):
        assert edit["uri"] == self.uri
        span = edit["range"]
        assert edit["oldLines"] == self.text.splitlines()[span["start"]["line"] : span["end"]["line"] + 1]
        for each in (edit, *edit["additionalTextEdits"]):
            offsets = [self.position(at) for at in range(len(self.text) + 1)]
            self.replace(*(offsets.index(each["range"][edge]) for edge in ("start", "end")), each["newText"])

    def accept_all(self):
        for _ in range(20):
            if not (edit := self.offered()):
                return self.text
            self.apply(edit)
        pytest.fail("the offers do not end")
