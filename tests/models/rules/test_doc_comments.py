import pytest

METHOD = "<T> int send(Parcel parcel, int copies) throws Lost {}"
PROJECT = (
    "package shop; class Parcel { int weight; void seal() {} enum Size {} } class Lost extends Error {}",
)


def listed(editor, comment):
    query = editor.query(f"class Work {{\n  int stock;\n  {comment}\n  {METHOD}\n}}", *PROJECT)
    return editor.predictor.complete(editor.predictor.open(), query, 10).suggestions


@pytest.mark.parametrize(
    ("comment", "first"),
    [
        ("/** @¦ */", "param return throws"),
        ("/**\r\n   * Sends.\r\n   * @thr¦\r\n   */", "throws"),
        ("/// @ret¦", "return"),
        ("/** See {@li¦} */", "link linkplain literal"),
        ("/** @param ¦ */", "parcel copies"),
        ("/**\n * @param parcel what\n * @param ¦\n */", "copies"),
        ("/** @param <¦ */", "T"),
        ("/** @throws ¦ */", "Lost"),
        ("/** {@link Par¦} */", "Parcel"),
        ("/** {@link Parcel#¦} */", "weight seal"),
        ("/** {@link Parcel.¦} */", "Size"),
        ("/** {@link java.util.Map#entryS¦} */", "entrySet"),
        ("/** @see #st¦ */", "stock"),
    ],
)
def test_a_doc_comment_gets_tags_parameters_and_link_targets(editor, comment, first):
    assert [it.edits[0].text for it in listed(editor, comment)][: len(first.split())] == first.split()


@pytest.mark.parametrize(
    "comment",
    [
        "/** Sends par¦ */",
        "/** me@¦ */",
        "/* @¦ */",
        "// @¦",
        "/** @param parcel co¦ */",
        'String s = "/** @¦";',
    ],
)
def test_prose_and_other_comments_get_nothing(editor, comment):
    assert listed(editor, comment) == []


def test_a_linked_type_brings_its_import(editor):
    assert listed(editor, "/** {@link ArrayDeq¦} */")[0].imports[0].name == "java.util.ArrayDeque"
