import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.experts.templates import Templates
from foretype_models.languages.java.language import JAVA
from support.fixed_expert import reciting

PREDICTOR = reciting()


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("A(final int size, final int age) throws Exception { this.¦ }", "size age"),
        ("A(@Named(1) int size, int age) { this.age = age; ¦ }", "this"),
        ("A(int size, int age) { this.¦\n this.size = size; }", "age"),
        ("A(int size, int age) { this.age = ¦ }", "age"),
        ("A(String name) { ¦ }", "mName this"),
        ("A(int size, int other) { this.size = size; ¦ }", ""),
        ("A(int size) { this(size, 0); ¦ }", ""),
        ("A size(int size) { ¦ }", "this"),
        ("void setAge(final int years) { this.age = ¦ }", "years"),
        ("void grow(int size) { ¦ }", ""),
        ("String getName() throws Exception { return ¦ }", "mName this"),
        ("int size() { return this.¦ }", "size"),
        ("int getSize() { check(); ¦ }", ""),
        ("int getOther() { ¦ }", ""),
    ],
)
def test_it_proposes_the_next_token_of_a_statement_that_is_lacking(code, expected):
    marked = f"class A {{ int size; int age; String mName; {code} }}"
    context = PREDICTOR.open().locate(Query(marked.replace("¦", ""), marked.index("¦"), language=JAVA))
    assert Templates(None).propose(context) == expected.split()
