"""The architecture page's example adds a language that has all that the page says."""

import re
from pathlib import Path

import pytest

from foretype_models.completion.next_edit.history import EditHistory
from foretype_models.experts.context import Query
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import Edit

PAGE = Path(__file__).parents[2] / "docs" / "architecture.md"
OTHER = 'package shop\n\n// hunter\nfunc openLedger() string {\n\treturn "hunter" + `\nhunter`\n}\n'


@pytest.fixture(scope="module")
def go():
    defined = {}
    exec(re.search(r"## Add a language.*?```python\n(.*?)```", PAGE.read_text(), re.DOTALL)[1], defined)
    return defined["GO"]


@pytest.fixture(scope="module")
def predictor():
    return Predictor()


def test_its_names_reach_other_files_and_its_strings_and_comments_do_not(go, predictor):
    record = FileRecord.from_bytes(FileRecord.of(OTHER, go).to_bytes(), go)
    text = "func main() {\n\topenL"
    query = Query(text, len(text), "main.go", ProjectSnapshot().updated({"shop.go": record}), language=go)
    assert predictor.complete(predictor.open(go), query, 5).suggestions[0].word == "openLedger"
    assert "hunter" not in record.words


def test_it_has_ghost_text(go, predictor):
    text = "ledger.Record(invoice)\n" * 8 + "ledger.R"
    ghost = predictor.inline_completion(predictor.open(go), Query(text, len(text), language=go))
    assert ghost.edits[0].text.startswith("Record(invoice)")


def test_it_has_next_edit(go, predictor):
    edits, text = [], "".join(f"log.Print({it})\n" for it in "abc")
    for _ in range(2):
        start, text = text.index("Print"), text.replace("Print", "Fatal", 1)
        edits.append(Edit("", text, start, start + 5, "Print", language=go))
    query = Query(text, edits[-1].end, edits=tuple(edits), language=go)
    [offer] = predictor.next_edits(EditHistory(), query, lambda key: text).edits
    assert offer.edits == ((text.index("Print"), text.index("Print") + 5, "Fatal"),)
