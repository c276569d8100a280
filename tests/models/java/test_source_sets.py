import gc
import weakref

import pytest

from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.types.index import TypeIndex
from foretype_models.languages.java.types.source_set import SourceSet
from foretype_models.languages.java.types.source_set_view import seen_from

MAIN, TEST, OTHER = "app/src/main/", "app/src/test/", "mail/src/main/"
FILES = {
    MAIN + "Env.java": "package shop; public class Env { int own; }",
    OTHER + "Env.java": "package shop; public class Env { int foreign; }",
    OTHER + "Outbox.java": "package mail; public class Outbox {}",
    TEST + "Stub.java": """package shop.fake;
        import java.util.Random; import org.junit.Test; import static org.mockito.Mockito.mock;
        import com.lost.Helper; import shop.KotlinClass;
        public class Stub {}""",
    "scripts/Loose.java": "package tools; public class Loose {}",
}


def library(*names):
    """An index answers as a library does."""
    texts = ("package {0}; public class {2} {{}}".format(*name.rpartition(".")) for name in names)
    return TypeIndex().updated({text: outline(text) for text in texts})


def project(more=None, **main):
    jdk, every = library("java.util.Random"), library("java.util.Random", "org.junit.Test", "org.junit.Rule")
    source_sets = [
        SourceSet(frozenset([MAIN]), frozenset([MAIN]), jdk, **main),
        SourceSet(frozenset([TEST]), frozenset([TEST, MAIN]), every),
        SourceSet(frozenset([OTHER]), frozenset([OTHER, MAIN]), jdk),
    ]
    outlines = {key: outline(text) for key, text in (FILES | (more or {})).items()}
    return TypeIndex().updated(outlines).with_library(every, source_sets)


def hidden(index, folder):
    names = ["Env", "Outbox", "Stub", "Loose", "Random", "Test", "Rule", "mock", "Helper", "KotlinClass", "x"]
    return list(filter(seen_from(folder + "New.java", index).is_hidden, names))


def test_a_source_set_sees_itself_and_what_it_depends_on():
    index = project()
    main = seen_from(MAIN + "New.java", index)
    assert main.find("shop.fake.Stub") is main.find("mail.Outbox") is main.find("org.junit.Test") is None
    assert (main.children("shop"), main.starting_with("O", 5), main.imports_of("Test")) == (("Env",), [], [])
    assert list(main.outlines) == [MAIN + "Env.java", "scripts/Loose.java"]
    assert hidden(index, TEST) == ["Outbox"]
    assert hidden(index, "scripts/") == []


@pytest.mark.parametrize(("folder", "member"), [(MAIN, "own"), (TEST, "own"), (OTHER, "foreign")])
def test_of_twins_the_nearest_is_meant(folder, member):
    found = seen_from(folder + "New.java", project()).find("shop.Env")
    assert ([it.name for it in found.members], found.complete) == ([member], True)


def test_what_tests_import_from_a_missing_jar_is_hidden_unless_main_uses_its_package():
    of_tests, uses_lost = (
        ["Outbox", "Stub", "Test", "Rule", "mock"],
        {MAIN + "U.java": "import com.lost.Other;"},
    )
    assert hidden(project(), MAIN) == [*of_tests, "Helper"]
    assert hidden(project(uses_lost), MAIN) == of_tests
    assert hidden(project(uses_lost, is_complete=True), MAIN) == [*of_tests, "Helper"]


def test_another_modules_missing_jar_counts_only_where_its_package_is_in_use():
    other = {OTHER + "Use.java": "import com.lost.Other; import org.far.Mapper; class Use {}"}
    view = seen_from(TEST + "New.java", project(other))
    assert view.is_hidden("Mapper") and not view.is_hidden("Other")


def test_what_the_source_set_already_imports_stays_in_sight():
    index = project({MAIN + "Use.java": "import mail.Outbox; import org.junit.Test; class Use {}"})
    assert hidden(index, MAIN) == ["Stub", "mock", "Helper"]
    assert seen_from(MAIN + "New.java", index).find("org.junit.Rule")


def test_a_view_follows_changes_and_lives_as_long_as_its_index():
    index = project()
    view = weakref.ref(seen_from(MAIN + "A.java", index))
    assert seen_from(MAIN + "b/B.java", index) is view()
    index = index.updated({TEST + "Stub.java": None, MAIN + "Stub.java": outline("class Stub {}")})
    assert seen_from(MAIN + "A.java", index).named("Stub") == ("Stub",)
    gc.collect()
    assert view() is None
