from itertools import islice
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from foretype_models.experts.context import Query
from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import scan
from foretype_models.network.chunks import CHUNK, NEARBY
from foretype_models.network.dynamic.state import LearnedState
from foretype_models.predictor import Predictor
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from foretype_models.text.tokens import KEYWORDS, OPERATORS, is_word
from foretype_training.train.dynamic_copies import fine_tune
from support.samples import java_class

FILES = {f"depot/Depot{number}.java": java_class(f"Depot{number}") for number in range(8)}
CALL = "class New { Receipt archive(Route route, int crateCount) { Audit.checkpoint(route).¦"


@pytest.fixture(scope="module")
def predictor():
    return Predictor()


def knowing(files):
    return ProjectSnapshot().updated({key: FileRecord.of(text, JAVA) for key, text in files.items()})


def taught(predictor, snapshot):
    state = fine_tune(predictor.weights, LearnedState.blank(predictor.weights), snapshot.records)
    return snapshot.with_dynamic(state.copy)


@pytest.fixture(scope="module")
def learned(predictor):
    return taught(predictor, knowing(FILES))


def query(marked, snapshot=None, key="depot/New.java", **options):
    return Query(
        marked.replace("¦", ""),
        marked.index("¦"),
        key,
        snapshot or ProjectSnapshot(),
        **options,
        language=JAVA,
    )


def chances(predictor, asked, context=None):
    completion = predictor.complete(context or predictor.open(), asked, 1000)
    return {suggestion.word: suggestion.confidence for suggestion in completion.suggestions}


def assert_alike(cached, fresh):
    # `aForB` and `bForA` have the same pieces and so one score. Rounding picks the one for the last place.
    assert len(cached) == len(fresh) and len(cached.keys() - fresh.keys()) <= 1
    for word in cached | fresh:
        assert cached.get(word, 0) == pytest.approx(fresh.get(word, 0), abs=2e-3), word


def test_edits_anywhere_give_the_answers_of_a_fresh_start(predictor, learned):
    random, context, text = Random(0), predictor.open(), java_class("Long", methods=40)
    insertions = ["", "route.", "int tally = 0;", "/*", '"', "}", "{", "(", "\n", "Rec"]
    answered = 0
    for _ in range(25):
        at, added = random.randrange(len(text)), random.choice(insertions)
        edited = text[:at] + added + text[at + random.randrange(6) :]
        asked = Query(edited, at + len(added), "depot/Long.java", learned, language=JAVA)
        cached = chances(predictor, asked, context)
        assert_alike(cached, chances(predictor, asked))
        answered += bool(cached)
        text = text if added == "/*" else edited
    assert answered > 12


def test_typing_with_work_ahead_gives_the_answers_of_a_fresh_start(predictor, learned):
    whole, context, random = java_class("Long", methods=40), predictor.open(), Random(0)
    chunk_ends = list(scan(whole))[(NEARBY + 1) * CHUNK][1]  # and the earliest nearby one leaves the memory
    for offset in range(chunk_ends - 40, chunk_ends + 25):
        asked = Query(whole[:offset], offset, "depot/Long.java", learned, language=JAVA)
        list(islice(predictor.prepare(context, asked), random.randrange(8)))  # a keystroke cuts it short
        ghost, listed = predictor.inline_completion(context, asked), chances(predictor, asked, context)
        if offset % 4 == 0:
            fresh = predictor.open()
            for session in (context, fresh):  # until then, each has retrieved what it had time for
                predictor.catch_up(session, asked)
            ghost, listed = predictor.inline_completion(context, asked), chances(predictor, asked, context)
            assert_alike(listed, chances(predictor, asked, fresh))
            expected = predictor.inline_completion(fresh, asked)
            assert (ghost and ghost.edits) == (expected and expected.edits)


def test_only_words_are_offered_and_their_chances_sum_to_at_most_one(predictor, learned):
    text, context = java_class("Unseen", methods=2), predictor.open()
    queries = [
        Query(text[:at], at, "depot/Unseen.java", learned, language=JAVA) for at in range(0, len(text), 7)
    ]
    lists = [chances(predictor, query, context) for query in queries]
    assert sum(map(bool, lists)) > len(lists) / 2
    for offered in lists:
        assert all(word.isidentifier() and is_word(word) for word in offered)
        assert sum(offered.values()) <= 1 + 1e-5


def test_a_name_from_below_the_cursor_is_offered(predictor):
    marked = "class A { void f() { zar¦ } void g() { zarquonFlux(); } }"
    assert next(iter(chances(predictor, query(marked)))) == "zarquonFlux"


def test_a_type_yet_to_be_imported_comes_first_unless_an_import_is_unused(predictor):
    def first(*imported):
        imports = "".join(f"import java.util.{it};\n" for it in imported)
        marked = f"{imports}class A {{ void f() {{ List<String> names = new ¦ }} }}"
        return next(iter(chances(predictor, query(marked))))

    assert (first("List"), first("List", "LinkedList")) == ("ArrayList", "LinkedList")


def test_a_word_that_uses_the_last_import_is_ranked_the_same_however_it_came(predictor):
    marked, session = "import java.util.Stack; class A { Object all = new %s¦ }", predictor.open()
    chances(predictor, query(marked % "Stac"), session)
    typed = chances(predictor, query(marked % "Stack"), session)
    assert typed == pytest.approx(chances(predictor, query(marked % "Stack")), rel=1e-3)


def test_a_method_that_is_called_is_offered_for_declaring(predictor):
    others = " ".join(f"int local{number} = 0;" for number in range(30))
    marked = f"class A {{ void f() {{ flushBacklog(); {others} }} private void ¦"
    assert "flushBacklog" in list(chances(predictor, query(marked)))[:10]


def test_the_line_break_before_the_cursor_counts(predictor):
    marked = "class A {\n  void f(int n) {\n    if (n > 0) {\n      n++;\n    }%s¦"
    assert next(iter(chances(predictor, query(marked % " ")))) == "else"
    assert next(iter(chances(predictor, query(marked % "\n    ")))) != "else"


def test_a_project_of_junk_leaves_ordinary_java_as_it_was(predictor):
    random, words = Random(0), [*KEYWORDS, *OPERATORS, "zq", "Xv", "String", "value", "text"]
    junk = knowing({f"depot/J{number}.java": " ".join(random.choices(words, k=1500)) for number in range(8)})
    text, context = Path(__file__).with_name("Inventory.java.txt").read_text(), predictor.open()

    def mean_reciprocal_rank(snapshot):
        ranks = []
        for token, start, _ in filter(lambda found: is_word(found[0]), scan(text)):
            offered = list(
                chances(
                    predictor, Query(text[:start], start, "Inventory.java", snapshot, language=JAVA), context
                )
            )
            ranks.append(1 / (offered.index(token) + 1) if token in offered else 0)
        return fmean(ranks)

    assert mean_reciprocal_rank(taught(predictor, junk)) > mean_reciprocal_rank(ProjectSnapshot()) - 0.02


def test_prefix_matches_come_before_humps(predictor):
    marked = "class A { int f(int getUserName, int gunwale) { return getUserName + getUserName + gun¦"
    assert list(chances(predictor, query(marked)))[:2] == ["gunwale", "getUserName"]


def test_the_project_supplies_its_own_names(predictor, learned):
    assert (alone := chances(predictor, query(CALL))) and "stamp" not in alone
    assert next(iter(chances(predictor, query(CALL, knowing(FILES))))) == "stamp"
    assert next(iter(chances(predictor, query(CALL, learned)))) == "stamp"


def test_a_renamed_method_is_not_offered_though_the_copy_has_learned_it(predictor, learned):
    renamed = learned.updated(
        {key: FileRecord.of(text.replace("stamp", "frank"), JAVA) for key, text in FILES.items()}
    )
    for marked in (CALL, CALL.replace("¦", "st¦")):
        assert "stamp" in chances(predictor, query(marked, learned))
        assert "stamp" not in chances(predictor, query(marked, renamed))
    assert next(iter(chances(predictor, query(CALL, renamed)))) == "frank"


def test_the_same_project_is_learned_the_same_way_again(predictor, learned):
    again = taught(predictor, knowing(FILES))
    assert chances(predictor, query(CALL, again)) == chances(predictor, query(CALL, learned))


def test_a_forgotten_file_leaves_no_trace(predictor):
    extra = {"depot/Extra.java": FileRecord.of(java_class("Extra").replace("stamp", "emboss"), JAVA)}
    forgotten = knowing(FILES).updated(extra).updated({"depot/Extra.java": None})
    assert chances(predictor, query(CALL, forgotten)) == chances(predictor, query(CALL, knowing(FILES)))


def test_the_buffer_replaces_its_saved_version(predictor):
    saved = "class %s { int n = store().%s; }"
    snapshot = knowing({"New.java": saved % ("New", "zqObsolete"), "Kept.java": saved % ("Kept", "zqKept")})
    marked = "class New { int n = store().zq¦"
    assert chances(predictor, query(marked, snapshot, "Other.java")).keys() == {"zqKept", "zqObsolete"}
    assert chances(predictor, query(marked, snapshot, "New.java")).keys() == {"zqKept"}


def test_a_fixed_weight_interpolates_the_two_networks(predictor, learned):
    static, half, dynamic = (
        chances(predictor, query(CALL, learned, dynamic_weight=weight))["stamp"] for weight in (0, 0.5, 1)
    )
    assert static != pytest.approx(dynamic, rel=0.2)
    assert half == pytest.approx((static + dynamic) / 2, rel=0.05)
