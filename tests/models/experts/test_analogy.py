"""What the precedents vote for, token by token, whatever the mixer makes of that."""

import pytest

from foretype_models.experts.analogy.expert import Analogy, share_of_the_vote
from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from support.fixed_expert import reciting

FIELDS = "class A { private int rows; private long mDepth; private List<String> tags; "
ROWS = "A withRows(int rows) { this.rows = rows; return this; } "


PREDICTOR = reciting()


def voted(marked, count):
    context, tokens = (
        PREDICTOR.open().locate(Query(marked.replace("¦", ""), marked.index("¦"), language=JAVA)),
        [],
    )
    for _ in range(count):
        proposed = [it for it in Analogy(None).propose(context) if it.startswith(context.typed)]
        tokens.append(max(proposed, key=lambda it: share_of_the_vote(context, it)))
        context = context.followed_by(tokens[-1])
    return tokens


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("int getRows() { return rows; } long get¦", "getDepth"),
        ("int getRows() { return rows; } List<String> getTags() throws Exception { return ¦", "tags; }"),
        (
            "int getRows() throws Failure { return this.rows; } List<String> getTags() { ¦",
            "return this.tags;",
        ),
        (ROWS + "A withD¦", "withDepth(long depth) {"),
        (ROWS + "A withTags(final List<String> tags) { ¦", "this.tags = tags; return this; }"),
        ("void setRows(int n) { rows = n; } void setTags(List<String> all) { ¦", "tags = all; }"),
        ("void f(B a, B b) { a.top = b.top; a.left = b.left; a.right ¦", "= b.right;"),
        ("A(int rows, int size, int age) { this.rows = rows; this.size = size; this.¦", "age = age;"),
    ],
)
def test_a_line_or_a_member_follows_its_precedent(code, expected):
    assert voted(f"{FIELDS}{code}\n}}", len(lex(expected))) == lex(expected)
