"""Next edit on half-written and odd code. `tests/server/lsp/test_next_edit.py` has what it offers."""

import random
import re

from foretype_models.completion.next_edit.search import next_edits
from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_server.engine.document import Document
from foretype_server.engine.recent_edits import RecentEdits

TEXT = """\
package a.b;
import static a.b.A.pay;
enum E { X(1), Y { void f() {} }; E(int n) {} }
record R<T>(int n, T t) { R { pay(n); } }
class A extends B<A> {
    int n = pay(1), m;
    A(int n) { super(n); this.n = n; }
    static int pay(int n) { return n < m ? pay(n) : new A(n).n; }
    void f(String... s) {
        run(n -> pay(n), A::pay, "n\\"", 'n'); // n
        if (n > 0) pay(n); else pay(/* n */ m);
        switch (n) { case X -> pay(n); default -> {} }
    }
}
"""
UNIT = re.compile(r"\w+|\W")


def test_after_any_edits_the_recent_ones_lead_back_and_an_offer_changes_the_text():
    chance, snapshot, offers = random.Random(0), ProjectSnapshot(), 0
    units = UNIT.findall(TEXT)
    for _ in range(200):
        document, recent = Document(TEXT), RecentEdits()
        for _ in range(6):
            before, spans = document.text, [it.span() for it in UNIT.finditer(document.text)]
            first = chance.randrange(len(spans))
            start, end = spans[first][0], spans[min(first + chance.choice([0, 0, 1, 5]), len(spans) - 1)][1]
            end = chance.choice([start, end])
            new = chance.choice(
                ["", "z", ", int k", "".join(chance.choices(units, k=2)), before[start:end] * 2]
            )
            known = [it.text_before for it in recent.all()]
            recent.changing(document, start, end, new)
            document.replace(start, end, new)
            recent.changed(document, "A.java")
            assert all(it.text_before in (before, *known) for it in recent.all())

            text = document.text
            query = Query(text, start, "A.java", snapshot, None, tuple(recent.all()), language=JAVA)
            for found in next_edits(recent.history, query, {"A.java": text}.get, True).edits:
                edit, offers = found.edits[0], offers + 1
                assert 0 <= edit.start <= edit.end <= len(text)
                assert text[edit.start : edit.end] != edit.text
    assert offers
