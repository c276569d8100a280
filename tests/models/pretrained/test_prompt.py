from itertools import pairwise

import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.pretrained.prompt import PromptBuilder, line_end
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.edit import Edit

ABOVE = "class Shop {\n" + "".join(f"  int shelf{it};\n" for it in range(200)) + "  void pay(Till till) {\n"
BELOW = "  }\n\n  void refund() {}\n}\n"
TILL = """class Till {
  /* The safe opens with
     swordfish. */
  void pay(Till till) { till.ringUp("hunter2", 4111111111111111L); } // ask Alice
}
"""


def project(**texts):
    return ProjectSnapshot().updated({f"{key}.java": FileRecord.of(it, JAVA) for key, it in texts.items()})


def typing(typed, snapshot=None, earlier=(), old=""):
    text, end = f"{ABOVE}{typed}\n{BELOW}", len(ABOVE) + len(typed)
    edits = (*earlier, Edit("Shop.java", text, len(ABOVE), end, old, language=JAVA))
    return Query(text, end, "Shop.java", snapshot or ProjectSnapshot(), edits=edits, language=JAVA)


def edit_of(key, text, lines):
    return Edit(key, text, text.index(lines), text.index(lines) + len(lines), "", language=JAVA)


def test_a_key_only_lengthens_what_was_read_ahead():
    snapshot, builder = project(Till=TILL, Other="class Other {}"), PromptBuilder()
    typed = "    till.open();\n    if (till.isOpen()) {\n      till.close();"
    resting = Query(f"{ABOVE}\n{BELOW}", len(ABOVE), "Shop.java", snapshot, language=JAVA)
    prompts = [builder.at(it) for it in (resting, *(typing(typed[:end], snapshot) for end in range(1, 60)))]
    assert "ringUp" in prompts[0].context
    assert prompts[0].after == BELOW
    for one, other in pairwise(prompts):
        assert other[:3] == one[:3]
        assert other.before.startswith(one.before)


def test_it_holds_the_text_that_was_replaced_and_the_latest_edits():
    earlier = edit_of("Shop.java", 'class Shop { }\nString motto = "Cheap!";\n', 'motto = "Cheap!"')
    query = typing("    till.", earlier=[earlier], old="    cash.count();")
    prompt = PromptBuilder().at(query)
    assert prompt.context == 'String motto = "Cheap!";\n\n    cash.count();\n'
    assert prompt.before.endswith("{\n    till.")
    assert line_end(query) == "\n"


@pytest.mark.parametrize(
    ("marked", "is_held"),
    [("till.¦", False), ("till.open(¦);", False), ("till.¦open();", True), ("till.open();¦", True)],
)
def test_a_half_written_line_is_not_shown_as_a_whole_one(marked, is_held):
    line = marked.replace("¦", "") + "\n"
    query = Query(ABOVE + line + BELOW, len(ABOVE) + marked.index("¦"), "Shop.java", language=JAVA)
    assert PromptBuilder().at(query).context == "\n" + line * is_held


def test_deleting_a_whole_line_from_its_end_changes_only_the_end():
    line = "till.open();"
    for kept in range(len(line) + 1):
        text, offset = f"{ABOVE}{line[:kept]}\n{BELOW}", len(ABOVE) + kept
        edit = Edit("Shop.java", text, offset, offset, line[kept:], language=JAVA)
        query = Query(text, offset, "Shop.java", edits=(edit,), language=JAVA)
        assert PromptBuilder().at(query).context == f"\n{line}\n"


def test_it_holds_no_literal_or_comment_of_another_file():
    edits = [edit_of("Till.java", TILL, it) for it in ("swordfish", "till.ringUp")]
    context = PromptBuilder().at(typing("", project(Till=TILL, Other="class Other {}"), edits)).context
    assert context.count("ringUp") == 2
    assert not [it for it in ("swordfish", "hunter2", "4111", "Alice") if it in context]


def test_it_holds_nothing_of_a_file_that_the_project_ignores_or_has_lost():
    builder, edits = PromptBuilder(), [edit_of("Till.java", TILL, "till.ringUp")]
    assert "ringUp" in builder.at(typing("", project(Till=TILL, Other="class Other {}"), edits)).context
    assert "ringUp" not in builder.at(typing("", project(Other="class Other {}"), edits)).context


def test_it_is_bounded_in_a_file_of_one_long_line():
    text = "class A { " + "int a; " * 50_000
    prompt = PromptBuilder().at(Query(text, len(text) // 2, "A.java", language=JAVA))
    assert sum(map(len, prompt)) < 5000


def test_it_holds_no_code_of_another_project_whose_files_have_the_same_names():
    builder, other = PromptBuilder(), "class Other {}"
    assert "ringUp" in builder.at(typing("", project(Till=TILL, Other=other))).context
    second = project(Till=TILL.replace("ringUp", "charge"), Other=other)
    assert builder.at(typing("", second)) == PromptBuilder().at(typing("", second))
