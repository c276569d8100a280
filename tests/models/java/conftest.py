import pytest

from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.syntax.outline import outline
from foretype_models.languages.java.types.file_analyzer import FileAnalyzer
from foretype_models.languages.java.types.index import TypeIndex

SMALL_JDK = (
    """package java.lang;
    public class Object {
        public boolean equals(Object other) {} public String toString() {} protected Object clone() {}
    }
    public class String {
        public int length() {} public String trim() {} public boolean isEmpty() {}
        public static String valueOf(int number) {}
    }
    public class Integer { public int intValue() {} }
    public class Class<T> { public T newInstance() {} }
    public class Enum<E> { public String name() {} }
    public class Record {}
    public class Throwable { public String getMessage() {} }
    public interface Runnable { void run(); }
    public interface Iterable<T> { void forEach(java.util.function.Consumer<? super T> action); }""",
    """package java.util.function;
    public interface Consumer<T> { default Consumer<T> andThen(Consumer<T> next) {} void accept(T value); }
    public interface BiConsumer<T, U> { void accept(T first, U second); }
    public interface Function<T, R> { R apply(T value); }""",
    """package java.util;
    import java.util.function.*;
    public interface List<E> extends Iterable<E> {
        E get(int index); boolean add(E element); Stream<E> stream(); static <E> List<E> of(E... all) {}
    }
    public class ArrayList<E> implements List<E> { public ArrayList(List<E> other) {} }
    public interface Map<K, V> {
        List<Entry<K, V>> entries(); void forEach(BiConsumer<K, V> action);
        interface Entry<K, V> { V getValue(); }
    }
    public interface Stream<T> { <R> Stream<R> map(Function<? super T, ? extends R> mapper); T first(); }""",
)


@pytest.fixture(scope="session")
def small_jdk():
    return TypeIndex().updated({f"jdk{number}": outline(text) for number, text in enumerate(SMALL_JDK)})


@pytest.fixture
def semantics_at(small_jdk):
    """The situation at the `¦` of a file, in a project of other files, after some ghost text."""

    def semantics_at(marked, *others, ghost="", saved=""):
        files = {f"Other{number}.java": outline(text) for number, text in enumerate(others)}
        index = small_jdk.updated({**files, "Open.java": outline(saved)})
        above, below = marked.split("¦")
        scope = FileAnalyzer().scope_at(above + below, len(above), index, "Open.java")
        return scope.semantics(lex(f"{above} {ghost}")[-300:])

    return semantics_at
