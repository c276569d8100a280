import pytest

PROJECT = (
    """package a; import java.util.*; import java.io.IOException;
    public abstract class Store<K> {
        protected abstract <V extends Number>
            Map<K, ? extends V> load(K key, int... pages) throws IOException;
        public void close() {} public void close(boolean now) {}
        public final void lock() {} private void hide() {}
        void neighbourly() {} public static void shared() {}
    }""",
)
THROW = "throw new UnsupportedOperationException();"


def written(editor, header, member, word):
    marked = f"import java.util.*; class Work {header} {{\n\t{member}\n}}"
    return [" ".join(it.split()) for it in editor.insertions(marked, word, *PROJECT)]


@pytest.mark.parametrize(
    ("header", "member", "word", "text"),
    [
        ("", "toStr¦", "toString", "@Override public String toString() { return super.toString(); }"),
        ("", "@Override toStr¦", "toString", "public String toString() { return super.toString(); }"),
        ("", "@Override public toStr¦", "toString", "String toString() { return super.toString(); }"),
        ("", "@Override public String ¦", "toString", "toString() { return super.toString(); }"),
        ("", "@Override public String ¦() {}", "toString", "toString"),
        ("implements Runnable", "@Override ¦", "run", "public void run() { }"),
        (
            "extends a.Store<String>",
            "@Override lo¦",
            "load",
            "protected <V extends Number> Map<String, ? extends V> load(String key, int... pages) "
            f"throws IOException {{ {THROW} }} java.io.IOException",
        ),
        (
            "implements Iterator<String>",
            "@Override rem¦",
            "remove",
            "public void remove() { Iterator.super.remove(); }",
        ),
        ("implements Iterator", "@Override ne¦", "next", f"public Object next() {{ {THROW} }}"),
    ],
)
def test_an_override_writes_what_is_left_of_the_method(editor, header, member, word, text):
    assert written(editor, header, member, word) == [text]


def test_a_class_files_wildcards_are_kept(editor):
    text = written(editor, "extends ArrayList<String>", "forEa¦", "forEach")[0]
    assert "forEach(Consumer<? super String> " in text and text.endswith("java.util.function.Consumer")


def test_each_overload_that_is_left_has_an_item(editor):
    assert len(written(editor, "extends a.Store<String>", "clos¦", "close")) == 2
    (left,) = written(editor, "extends a.Store<String>", "public void close() {}\nclos¦", "close")
    assert "close(boolean now) { super.close(now); }" in left


@pytest.mark.parametrize("word", ["lock", "hide", "neighbourly", "shared", "getClass"])
def test_what_cannot_be_overridden_is_not_offered(editor, word):
    assert written(editor, "extends a.Store<String>", "@Override ¦", word) == []


def test_it_is_laid_out_as_the_file_is(editor):
    marked = "package shop;\r\nclass Work {\r\n\tRunnable r = new Runnable() {\r\n\t\tru¦\r\n\t};\r\n}"
    assert editor.insertions(marked, "run") == ["@Override\r\n\t\tpublic void run() {\r\n\t\t\t\r\n\t\t}"]
