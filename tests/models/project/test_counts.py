from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.project.followers import LEVELS
from foretype_models.project.project_counts import ProjectCounts, ProjectMatches, ProjectView
from foretype_models.project.record import FileRecord

files = st.lists(st.sampled_from(["a", "b", "c", "(", ";"]), min_size=1, max_size=40)


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(files, min_size=2, max_size=4), files)
def test_counts_equal_a_plain_search_of_the_other_files(project, context):
    keys = [f"{'here' if number % 2 else 'there'}/{number}.java" for number in range(len(project))]
    counts = ProjectCounts(
        {key: FileRecord.of(" ".join(one)) for key, one in zip(keys, project, strict=True)}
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
    record = FileRecord.of(f"class A {{\n int early;\n void f() {{\n {code}\n }}\n}}")
    assert "early" in record.words and "hunter2" not in record.words
    assert not record.outline.types[0].complete


def test_a_study_survives_storage_and_holds_no_string_or_comment():
    record = FileRecord.of('class A { /* hunter2 */ @Key("hunter2") String key = "hunter2"; }')
    stored = FileRecord.from_bytes(record.to_bytes())
    assert (stored.tokens(), stored.outline) == (record.tokens(), record.outline)
    assert stored.gaps.tolist() == record.gaps.tolist()
    assert "hunter2" not in repr((stored.words, stored.outline))
