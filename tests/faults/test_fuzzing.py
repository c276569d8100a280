"""Any input gives a result or a ForetypeError. FUZZ_FACTOR=50 in the environment searches for longer."""

import json
import os
from contextlib import suppress
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.baselines.pointer import checkpoint
from foretype_models.baselines.pointer.inference import PointerWeights
from foretype_models.baselines.pointer.session import StateCache
from foretype_models.errors import ForetypeError
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex, scan
from foretype_models.languages.java.syntax.source_text import encoding_problem
from foretype_models.network.dynamic.state import FORMAT, LearnedState
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.record import FileRecord
from foretype_models.text.token_buffer import TokenBuffer
from foretype_server.engine.document import Document
from foretype_server.indexing.record_table import RecordTable
from foretype_server.lsp.framing import messages
from foretype_training.train.dynamic_copies import fine_tune
from support.samples import java_class, random_attentive_checkpoint, random_checkpoint

EXAMPLES = 100 * int(os.environ.get("FUZZ_FACTOR", "1"))
fuzz = settings(derandomize=True, deadline=None, database=None, max_examples=EXAMPLES)

FRAGMENTS = [
    *"a1e.+-=<>/*\"'\\ \n\r(){}[];,@\0\ufeff\ufffd\ud83d\u0301²",
    '"""',
    "/*",
    "*/",
    "//",
    "class A",
    "enum ",
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=25).map("".join)
numbers = st.integers(-2, 30) | st.integers()
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from([0, 12.0, "", "get"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner, max_size=2),
    max_leaves=4,
)
# Most of a file is numbers, so half of the damage aims at its start.
splices = st.lists(
    st.tuples(st.integers(0, 2500) | st.integers(0, 30_000), st.integers(0, 4), st.binary(max_size=4)),
    min_size=1,
    max_size=3,
)
STATIC = random_checkpoint()
RECORD = FileRecord.of(java_class("Yard", methods=1), JAVA)


def spliced(data, changes):
    for at, removed, added in changes:
        data = data[:at] + added + data[at + removed :]
    return data


@fuzz
@given(texts, st.lists(st.tuples(st.integers(0, 40), st.integers(0, 5), texts), max_size=3))
def test_the_lexer_takes_any_text_and_edits_give_a_fresh_lex(text, edits):
    buffer = TokenBuffer(JAVA)
    for change in [(0, 0, ""), *edits]:
        text = spliced(text, [change])
        buffer.update(text)
        assert list(zip(buffer.tokens, buffer.starts, buffer.ends, strict=True)) == list(scan(text))
        for offset in range(len(text) + 1):
            cursor = buffer.cursor(offset)
            assert cursor is None or cursor.start <= offset <= cursor.end
    assert (
        FileRecord.from_bytes(FileRecord.of(text, JAVA).to_bytes(), JAVA).tokens()
        == FileRecord.of(text, JAVA).tokens()
    )
    assert encoding_problem(text) or "\0" not in text


@fuzz
@given(st.sampled_from(["utf-8", "utf-16", "utf-32"]), st.lists(st.tuples(*[numbers] * 4, texts), max_size=5))
def test_a_document_takes_any_edits_and_stays_like_a_fresh_one(encoding, edits):
    document = Document("", encoding=encoding)
    for *edges, new in edits:
        start, end = sorted([document.offset_at(*edges[:2]), document.offset_at(*edges[2:])])
        assert 0 <= start <= end <= len(document.text)
        document.replace(start, end, new)
    fresh, offsets = Document(document.text, encoding=encoding), range(len(document.text) + 1)
    assert list(map(document.position_at, offsets)) == list(map(fresh.position_at, offsets))


@fuzz
@given(st.lists(st.tuples(st.binary(max_size=9), texts), max_size=4), st.integers(1, 50))
def test_messages_survive_noise_between_them_however_they_are_cut(parts, step):
    bodies = [json.dumps(["Content-Length: 1\r\n\r\n", text]).encode() for _, text in parts]
    framed = (
        b"%sContent-Length: %d\r\n\r\n%s" % (it[0], len(body), body)
        for it, body in zip(parts, bodies, strict=True)
    )
    stream = BytesIO(b"".join(framed))
    assert list(messages(lambda _: stream.read(step), pytest.fail)) == bodies


@pytest.fixture(scope="module", params=["checkpoint", "learned project"])
def stored(request, tmp_path_factory):
    """A sound file, its format, and what uses a file of its kind to the full."""
    path = tmp_path_factory.mktemp("fuzz") / "sound"
    if request.param == "checkpoint":
        STATIC.save(path)
        return (
            path,
            checkpoint.PointerCheckpoint.format,
            lambda file: forecast_with(checkpoint.PointerCheckpoint.load(file)),
        )
    weights = AttentiveWeights(random_attentive_checkpoint())
    fine_tune(weights, LearnedState.blank(weights), {"A.java": RECORD}).save(path)

    def use(file):
        loaded = LearnedState.load(file, weights)
        more = fine_tune(weights, loaded, {"B.java": FileRecord.of("class B { B zq; }", JAVA)})
        assert "zq" in more.copy.index and np.isfinite(more.copy.vectors).all()

    return path, FORMAT, use


def forecast_with(network):
    reader = StateCache(PointerWeights(network))
    reader.read(lex("int getValue = size + size"), from_start=True)
    assert np.isfinite(reader.distribution().classes).all()


@fuzz
@given(changes=splices)
def test_damaged_bytes_are_refused_or_harmless(stored, changes):
    path, form, use = stored
    (damaged := path.with_name("damaged")).write_bytes(spliced(path.read_bytes(), changes))
    with suppress(ForetypeError):
        use(damaged)
        assert form.read(damaged).digest == form.read(path).digest


@fuzz
@given(data=st.data())
def test_nonsense_with_a_right_checksum_is_refused_or_runs(stored, data):
    path, form, use = stored
    contents = form.read(path)
    top = {"header": contents.header}
    if data.draw(st.booleans()):
        holder, key = top, "header"
        while isinstance(inner := holder[key], dict | list) and inner and data.draw(st.integers(0, 4)):
            holder, key = inner, data.draw(st.sampled_from(list(inner) if type(inner) is dict else [0, -1]))
        holder[key] = data.draw(values)
        if holder is not top and not data.draw(st.integers(0, 4)):
            del holder[key]
    else:
        name = data.draw(st.sampled_from(sorted(contents.tensors)))
        array, kind = contents.tensors.pop(name), data.draw(st.sampled_from(["?", "i1", "u8", "f2", "f8"]))
        size = data.draw(st.sampled_from([array.shape, array.shape, (), (0,), (*array.shape, 1), None]))
        fill = data.draw(st.sampled_from([0, 1, -1, 1e300, np.nan]))
        with np.errstate(all="ignore"):
            contents.tensors.update({} if size is None else {name: np.full(size, float(fill)).astype(kind)})
    odd = path.with_name("odd")
    form.write(odd, top["header"], contents.tensors)
    with suppress(ForetypeError):
        use(odd)


@fuzz
@given(changes=st.lists(st.tuples(st.integers(0, 16_383), st.binary(min_size=1, max_size=4)), max_size=40))
def test_damaged_records_are_left_out_and_written_anew(tmp_path_factory, changes):
    sound = Path(__file__).with_name("released_state") / "1" / "studies.sqlite"
    records, path = RecordTable(sound).load(), tmp_path_factory.getbasetemp() / "studies.sqlite"
    path.write_bytes(spliced(sound.read_bytes(), [(at, len(added), added) for at, added in changes]))
    table = RecordTable(path)
    assert {it.packed for it in table.load().values()} <= {it.packed for it in records.values()}
    table.save(records)
    assert {key: it.packed for key, it in table.load().items()} == {k: it.packed for k, it in records.items()}
