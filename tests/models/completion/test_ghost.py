import pytest

from foretype_models.completion.ghost.suggest import GhostRequest
from foretype_models.experts.context import Query
from foretype_models.languages.java.indexer import with_library
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.libraries.archives import ArchiveLibrary
from foretype_models.languages.java.libraries.jdk import jdk_archives
from foretype_models.predictor import Predictor
from foretype_models.project.snapshot import ProjectSnapshot
from support.fixed_expert import accepted, reciting

pytestmark = pytest.mark.usefixtures("uncalibrated")

HABIT = "    tracker.report(worker.finish(job), limit);\n"


@pytest.fixture(scope="module")
def accept():
    """The line once the ghost text is accepted, or None if there is none."""

    def accept(line, habit=HABIT, **options):
        above, below = "class A {\n  void f(Job job, int limit) {\n" + habit * 6, "\n  }\n}\n"
        text = accepted(reciting(habit), f"{above}    {line}{below}", **options)
        return text and text.removeprefix(above).removesuffix(below).strip()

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
    ("line", "result"),
    [
        ("tracker.report(worker.¦ /* keep */);", "tracker.report(worker.finish(job), limit /* keep */);"),
        ("tracker.report(worker.¦) /* keep */;", "tracker.report(worker.finish(job), limit) /* keep */;"),
        ("tracker.report(worker.¦); // keep", "tracker.report(worker.finish(job), limit); // keep"),
        ("tracker.report(\n worker.¦\n );", "tracker.report(\n worker.finish(job), limit\n );"),
        ("tracker.rep¦\n (job);", "tracker.report\n (job);"),
    ],
)
def test_comments_and_closers_on_later_lines_stay_as_they_are(accept, line, result):
    assert accept(line) == result


def test_its_own_type_arguments_do_not_take_the_closer_ahead(accept):
    habit = "    use(new Shelf<Pair<Job, Worker>>());\n"
    assert accept("use(new Shelf<Pai¦>", habit).startswith("use(new Shelf<Pair<Job, Worker>>")


def test_it_is_spaced_as_the_file_is(accept):
    habit = "    tracker.report( worker.finish( job ),limit );\n"
    assert accept("tracker.¦", habit) == habit.strip()


def test_it_stops_before_a_literal_that_it_cannot_know():
    habit = "".join(f'    tracker.report(job, "{word}");\n' for word in ("ash", "elm", "fir", "oak", "yew"))
    assert accepted(reciting(habit), f"class A {{\n  void f() {{\n{habit}    trac¦").endswith("report(job,")


def test_it_starts_with_the_item_selected_in_the_list(accept):
    assert accept("¦", selected="tracker") == HABIT.strip()
    assert accept("¦", "    limit = job.size();\n", selected="limit") == "limit = job.size();"
    assert accept("¦", selected="job") is None


@pytest.mark.parametrize("line", ["trac¦ker.other()", "tracker.report(¦job)", "// tracker.¦", 'f("tracker.¦'])
def test_there_is_none_in_a_word_a_comment_or_a_new_string(accept, line):
    assert accept(line) is None


def test_there_is_none_below_the_threshold():
    predictor = reciting("int theFirstOfTwoEquallyLikelyNames;", "int theSecond;")
    marked = "class A { void f() { int t¦"
    assert accepted(predictor, marked, threshold=0.3).endswith("Names;")
    assert accepted(predictor, marked, threshold=0.6) is None


def test_it_invents_no_member_of_a_known_type():
    predictor = Predictor()
    habit = "  void f(Mystery box) {\n    box.unwrap();\n  }\n" * 5
    text = "final class Box { void open() {} }\nclass A {\n" + habit + "  void g(Box box) {\n    box."
    snapshot = with_library(ProjectSnapshot(), ArchiveLibrary(jdk_archives()))
    ghost = predictor.inline_completion(
        predictor.open(), Query(text, len(text), "A.java", snapshot, language=JAVA), GhostRequest(0.01)
    )
    assert ghost.edits[0].text.startswith("open(")


def test_it_guesses_no_package_but_takes_the_one_that_the_folders_spell():
    predictor = Predictor()

    def ghost(text, key):
        found = predictor.inline_completion(
            predictor.open(), Query(text, len(text), key, language=JAVA), GhostRequest(0.001)
        )
        return found.edits[0].text if found else ""

    assert ghost("package ", "A.java") == ghost("import com.", "A.java") == ""
    assert ghost("package d", "app/src/main/java/depot/billing/A.java").startswith("depot")
    assert ghost("package depot.b", "app/src/main/java/depot/billing/A.java").startswith("billing")
