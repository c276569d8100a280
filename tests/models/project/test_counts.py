from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.languages.java.indexer import outline_of
from foretype_models.languages.java.language import JAVA
from foretype_models.project.followers import LEVELS
from foretype_models.project.project_counts import ProjectCounts
from foretype_models.project.project_view import ProjectMatches, ProjectView
from foretype_models.project.record import FileRecord

files = st.lists(st.sampled_from(["a", "b", "c", "(", ";"]), min_size=1, max_size=40)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(files, min_size=2, max_size=4), files)
def test_counts_equal_a_plain_search_of_the_other_files(project, context):
    keys = [f"{'here' if number % 2 else 'there'}/{number}.java" for number in range(len(project))]
    counts = ProjectCounts().updated(
        {key: FileRecord.of(" ".join(one), JAVA) for key, one in zip(keys, project, strict=True)}
    )
    view = ProjectView(counts, keys[0])
    view.weigh_files(frozenset())
    followers = ProjectMatches(view, context).tables[0]
    for table, scope in enumerate((project[1:], project[2::2])):  # the whole project, then the directory
        for column, length in enumerate(LEVELS):
            expected = Counter(
                tokens[at]
                for tokens in scope
                for at in range(length, len(tokens))
                if tokens[at - length : at] == context[-length:]
            )
            found = followers.counts[:, table, column]
            words = {counts.words.words[followers.ids[row] - 1]: found[row] for row in np.flatnonzero(found)}
            assert words == expected


def state_of(counts):
    arrays = [getattr(counts, it) for it in ("kinds", "roles", "gap_counts", "users", "first_user", "norms")]
    for index in (counts.all_tokens, counts.names_only):
        arrays += index.stream.ids, index.stream.starts, index._files, index._offsets
    arrays.append(counts.ids(WORDS))
    return counts.keys, [*counts.words.words], dict(counts.by_hash), [it.tobytes() for it in arrays]


WORDS = ["a", "A", "b", "Cat", "z", "(", ";", "plumless", "buckeroo"]  # the last two have the same hash
texts = st.lists(st.sampled_from(WORDS), max_size=12).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.dictionaries(st.sampled_from("ABDEF"), st.none() | texts, max_size=3), max_size=5))
def test_counts_updated_by_file_equal_those_made_afresh(history):
    counts = ProjectCounts().updated(
        {"C": FileRecord.of("b ( b ; " * 50, JAVA)}
    )  # too large to be sorted anew
    for changes in history:
        earlier, as_it_was = counts, state_of(counts)
        counts = counts.updated(
            {key: it if it is None else FileRecord.of(it, JAVA) for key, it in changes.items()}
        )
        assert state_of(counts) == state_of(ProjectCounts().updated(counts.records))
        assert state_of(earlier) == as_it_was


def test_files_are_added_past_the_number_that_a_byte_holds():
    records = {f"{number:03}": FileRecord.of(f"a ; b{number}", JAVA) for number in range(260)}
    counts = ProjectCounts().updated({key: records[key] for key in list(records)[3:-3]})
    for key in ("257", "258", "259", "000", "001", "002"):
        counts = counts.updated({key: records[key]})
    assert state_of(counts) == state_of(ProjectCounts().updated(records))
    assert state_of(counts.updated(dict.fromkeys(records))) == state_of(ProjectCounts())


@pytest.mark.parametrize(
    "code",
    [
        'log("user + name + " hunter2");',
        'String draft = """\n String key = """\n hunter2\n """;',
        'String draft = """""";\n String key = """\n hunter2\n """;',
        'put("表", "hunter2", "表", "hunter2");'.encode("shift_jis").decode("utf-8", "replace"),
    ],
)
def test_a_missing_quote_lets_no_string_in(code):
    record = FileRecord.of(f"class A {{\n int early;\n void f() {{\n {code}\n }}\n}}", JAVA)
    assert "early" in record.words and "hunter2" not in record.words
    assert not outline_of(record).types[0].complete


def test_a_study_survives_storage_and_holds_no_string_or_comment():
    record = FileRecord.of('class A { /* hunter2 */ @Key("hunter2") String key = "hunter2"; }', JAVA)
    stored = FileRecord.from_bytes(record.to_bytes(), JAVA)
    assert (stored.tokens(), outline_of(stored)) == (record.tokens(), outline_of(record))
    assert stored.gaps.tolist() == record.gaps.tolist()
    assert "hunter2" not in repr((stored.words, outline_of(stored)))
