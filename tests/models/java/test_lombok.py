import json

import pytest

from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.syntax.outline_json import from_json, to_json
from foretype_models.languages.java.types.index import TypeIndex


def declared(source, name="A", configs=None):
    stored = from_json(json.loads(json.dumps(to_json(outline(f"import lombok.*; {source}")))))
    return TypeIndex().updated({"app/src/A.java": stored}).with_lombok_configs(configs or {}).find(name)


def methods(declaration):
    return " ".join(each.name for each in declaration.members if each.kind == "method")


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ('@Data @Accessors(prefix = "f") class A { int fRow; int foo; }', "getRow setRow"),
        ('@Getter @Accessors(prefix = {"m_", ""}) class A { int m_row; int seat; }', "getRow getSeat"),
        ('@Getter @Accessors(fluent = true) class A { @Accessors(prefix = "m") int mRow; }', "row"),
    ],
)
def test_prefixes(source, names):
    assert (methods(declared(source)), declared(source).complete) == (names, True)


@pytest.mark.parametrize(
    ("source", "names", "complete"),
    [
        ('@Builder class A { @Accessors(prefix = "f") int fRow; }', "row", True),
        ('@Builder(setterPrefix = "with") class A { int row; }', "withRow", True),
        ("@Builder class A { @Singular List<B> boxes; }", "boxes clearBoxes box", True),
        ("@Builder record A(@Singular List<B> notes) {}", "notes clearNotes note", True),
        ("@Builder class A { @Singular Map<K, V> logEntries; }", "logEntries clearLogEntries logEntry", True),
        ('@Builder class A { @Singular("item") List<B> itemList; }', "itemList clearItemList item", True),
        ('@Builder class A { @Singular("hush") List<B> all; }', "all clearAll", False),
    ],
)
def test_builders(source, names, complete):
    builder = declared(source, "A.ABuilder")
    assert (methods(builder), builder.complete) == (f"{names} build", complete)


def test_no_string_is_stored():
    source = """@Data @Builder(setterPrefix = "hush") @Accessors(prefix = {"hush", ""})
        class A { @Singular("hush") B all; }"""
    stored = json.dumps(to_json(outline(f"import lombok.*; {source}"))).lower()
    assert '"all"' in stored and "hush" not in stored


@pytest.mark.parametrize(
    ("configs", "names"),
    [
        ({"": "lombok.accessors.fluent = true"}, "mOpen mOpen"),
        ({"lib/": "lombok.accessors.fluent = true"}, "isMOpen setMOpen"),
        ({"": "# lombok.accessors.fluent = true"}, "isMOpen setMOpen"),
        ({"app/": "\ufefflombok.accessors.prefix += m\r\nlombok.getter.noIsPrefix=true"}, "getOpen setOpen"),
        ({"": "lombok.accessors.prefix += m", "app/": "lombok.accessors.fluent = true"}, "open open"),
        ({"": "lombok.accessors.prefix += m", "app/": "config.stopBubbling = true"}, "isMOpen setMOpen"),
        ({"": "lombok.accessors.prefix += m", "app/": "lombok.accessors.prefix -= m"}, "isMOpen setMOpen"),
        ({"": "lombok.accessors.fluent = true", "app/": "clear lombok.accessors.fluent"}, "isMOpen setMOpen"),
    ],
)
def test_lombok_config(configs, names):
    assert methods(declared("@Data class A { boolean mOpen; }", configs=configs)) == names


def test_an_annotation_wins_over_lombok_config():
    configs = {"": "lombok.accessors.fluent = true\nlombok.accessors.chain = true"}
    setter = declared("@Setter @Accessors(fluent = false) class A { int row; }", configs=configs).members[-1]
    assert (setter.name, setter.type.name) == ("setRow", "A")


def test_lombok_config_names_the_logger():
    logged = declared("@Slf4j class A {}", configs={"": "lombok.log.fieldName = LOGGER"})
    assert [each.name for each in logged.members] == ["LOGGER"]
