"""A plain file's session, as the text changes."""

from random import Random

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.json import JSON
from foretype_models.predictor import Predictor
from foretype_models.text.edit import Edit

ROWS = "".join(f'  {{"shelf": {it}, "title": "Volume {it}"}},\r\n' for it in range(30_000))


def test_a_large_file_is_read_only_near_the_cursor_and_answers_as_a_fresh_start():
    predictor, random, text = Predictor(), Random(0), ROWS
    session = predictor.open(JSON)
    for jump in (0, 16_380, len(text) // 2, len(text)):
        offset = text.find("\n", jump) + 1 or len(text)
        for key in random.sample(['  {"sh', 'elf": 1', " ", "\r\n", '"ti'], 5):
            text, offset = text[:offset] + key + text[offset:], offset + len(key)
            query = Query(text, offset, "a.json", language=JSON)
            ours, theirs = (it.ranker.rank(it.locate(query)) for it in (session, predictor.open(JSON)))
            assert ours.words == theirs.words
            assert abs(ours.probabilities - theirs.probabilities).max() < 1e-4
            assert session.buffer.ends[-1] - session.buffer.starts[0] <= 2 * 65_536


def test_an_edit_in_a_plain_file_gives_java_none_of_its_blanks_or_quotes():
    edit = Edit("a.json", '{\n"a": "#",\n"b": 1}', 1, 18, "", language=JSON)
    session, text = Predictor().open(), "class A { String a = "
    ranking = session.ranker.rank(
        session.locate(Query(text, len(text), "A.java", edits=(edit,), language=JAVA))
    )
    assert not {" ", "\n", '"', "#"} & set(ranking.words)
