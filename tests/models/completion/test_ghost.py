import pytest

from foretype_models.experts.context import Query
from foretype_models.java.libraries.archives import ArchiveLibrary
from foretype_models.java.libraries.jdk import jdk_archives
from foretype_models.predictor import Predictor
from foretype_models.project.snapshot import ProjectSnapshot
from support.fixed_expert import reciting

HABIT = "    tracker.report(worker.finish(job), limit);\n"


@pytest.fixture(scope="module")
def accept():
    """The line once the ghost text is accepted, or None if there is none."""

    def accept(line, habit=HABIT, **options):
        predictor = reciting(habit)
        above = "class A {\n  void f(Job job, int limit) {\n" + habit * 40
        marked = above + "    " + line + "\n  }\n}\n"
        text = marked.replace("¦", "")
        ghost = predictor.continue_line(predictor.open(), Query(text, marked.index("¦")), **options)
        edit = ghost and ghost.edits[0]
        accepted = edit and text[: edit.start] + edit.text + text[edit.end :]
        return accepted and accepted.removeprefix(above).removesuffix("\n  }\n}\n").strip()

    return accept


@pytest.mark.parametrize(
    "line",
    [
        "trac¦",
        "tracker.¦",
        "tracker.report(¦)",
        "tracker.report(¦);",
        "tracker.report(worker.finish(¦))",
        "tracker.report(worker.finish(job¦))",
    ],
)
def test_the_line_is_finished_with_each_closer_once(accept, line):
    assert accept(line) == HABIT.strip()


@pytest.mark.parametrize(
    ("line", "accepted"),
    [
        ("tracker.report(worker.¦ /* keep */);", "tracker.report(worker.finish(job), limit /* keep */);"),
        ("tracker.report(worker.¦) /* keep */;", "tracker.report(worker.finish(job), limit) /* keep */;"),
        ("tracker.report(worker.¦); // keep", "tracker.report(worker.finish(job), limit); // keep"),
        ("tracker.report(\n worker.¦\n );", "tracker.report(\n worker.finish(job), limit\n );"),
        ("tracker.rep¦\n (job);", "tracker.report\n (job);"),
    ],
)
def test_comments_and_closers_on_later_lines_stay_as_they_are(accept, line, accepted):
    assert accept(line) == accepted


def test_its_own_type_arguments_do_not_take_the_closer_ahead(accept):
    habit = "    use(new Shelf<Pair<Job, Worker>>());\n"
    assert accept("use(new Shelf<Pai¦>", habit).startswith("use(new Shelf<Pair<Job, Worker>>")


def test_it_is_spaced_as_the_file_is(accept):
    habit = "    tracker.report( worker.finish( job ),limit );\n"
    assert accept("tracker.¦", habit) == habit.strip()


def test_it_stops_before_a_literal(accept):
    assert accept("trac¦", '    tracker.report(job, "done", 42);\n') == "tracker.report(job,"


def test_it_starts_with_the_item_selected_in_the_list(accept):
    assert accept("¦", selected="tracker") == HABIT.strip()
    assert accept("¦", "    limit = job.size();\n", selected="limit") == "limit = job.size();"
    assert accept("¦", selected="job") == "job"


@pytest.mark.parametrize("line", ["trac¦ker.other()", "tracker.report(¦job)", "// tracker.¦", 'f("tracker.¦'])
def test_there_is_none_before_code_or_in_comments_and_strings(accept, line):
    assert accept(line) is None


def test_there_is_none_below_the_threshold():
    predictor, text = reciting("int first", "int second"), "class A { void f() { int "
    assert predictor.continue_line(predictor.open(), Query(text, len(text)), 0.3).edits[0].text == "first"
    assert predictor.continue_line(predictor.open(), Query(text, len(text)), 0.6) is None


def test_it_invents_no_member_of_a_known_type():
    predictor = Predictor()
    habit = "  void f(Mystery box) {\n    box.unwrap();\n  }\n" * 5
    text = "final class Box { void open() {} }\nclass A {\n" + habit + "  void g(Box box) {\n    box."
    snapshot = ProjectSnapshot().with_library(ArchiveLibrary(jdk_archives()))
    ghost = predictor.continue_line(predictor.open(), Query(text, len(text), "A.java", snapshot), 0.01)
    assert ghost.edits[0].text.startswith("open(")


def test_it_guesses_no_package_but_takes_the_one_that_the_folders_spell():
    predictor = Predictor()

    def ghost(text, key):
        found = predictor.continue_line(predictor.open(), Query(text, len(text), key), 0.001)
        return found.edits[0].text if found else ""

    assert ghost("package ", "A.java") == ghost("import com.", "A.java") == ""
    assert ghost("package d", "app/src/main/java/depot/billing/A.java").startswith("depot")
    assert ghost("package depot.b", "app/src/main/java/depot/billing/A.java").startswith("billing")
