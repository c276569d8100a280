"""Any text gets an answer, and the same one whatever was asked before."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foretype_models.languages.java.lexer import lex
from foretype_models.languages.java.types.file_analyzer import FileAnalyzer
from foretype_models.languages.java.types.semantic_context import SemanticContext
from foretype_models.text.tokens import FIXED_TOKENS

TEXT = """package app;
import module java.base;
import static app.Open.Size.*;
public class Open<T extends Runnable> implements Iterable<T> {
    enum Size { SMALL(1) { void f() {} }, LARGE; Size(int n) {} }
    record Point(int x, int y) {}
    private final List<String> words = new ArrayList<>(List.of("a")), more;
    @Override
    public void forEach(Consumer<? super T> action) {
        var first = words.stream().map(word -> word.trim()).first();
        for (int i = 0; i < first.length(); i++) { words.add(i > 0 ? first : String.valueOf(i)); }
        class Local extends Open<T> { int[] depths = {1, 2}; }
        Runnable task = new Runnable() {
            public void run() { new Local().depths[0] = ((Point) null).x(); }
        };
        switch (Size.SMALL) { case SMALL -> task.run(); case Point(int x, _) when x > 0 -> { return; } }
    }
    protected static <R> R last(R... all) { return all[all.length - 1]; }
}
"""
INSERTS = st.sampled_from(
    [*FIXED_TOKENS, "", "\n", "\r\n", '"', '"""', "/*", "//", " Open ", " words"]
) | st.text(max_size=3)
PLACES = st.integers(0, len(TEXT))
EDITS = st.lists(st.tuples(PLACES, st.sampled_from([0, 0, 1, 5, 60, 2000]), INSERTS), min_size=1, max_size=6)


def answer(analysis, text, offset, index):
    scope = analysis.scope_at(text, offset, index, "Open.java")
    semantics = scope.semantics(lex(text[:offset])[-300:])
    assert all(name in semantics.names for name in (*semantics.nearby, *semantics.fitting))
    return scope.outline, replace(
        semantics, names={name: semantics.names.get(name) for name in semantics.names}
    )


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(EDITS)
def test_after_any_edits_the_answer_is_a_fresh_one_s(small_jdk, edits):
    analysis, text = FileAnalyzer(), TEXT
    for place, removed, inserted in edits:
        offset = len(text[:place] + inserted)
        text = text[:place] + inserted + text[place + removed :]
        assert answer(analysis, text, offset, small_jdk) == answer(FileAnalyzer(), text, offset, small_jdk)


def test_typing_a_file_gives_the_answers_of_a_fresh_start(small_jdk):
    analysis = FileAnalyzer()
    for offset in range(0, len(TEXT), 3):
        text = TEXT[:offset]
        assert answer(analysis, text, offset, small_jdk) == answer(FileAnalyzer(), text, offset, small_jdk)


@pytest.mark.parametrize("piece", ["(", "{", "[", "List<", "a -> ", "class B { ", "new B() { void f() { "])
def test_text_past_the_limits_has_an_empty_situation(semantics_at, piece):
    assert semantics_at("class A { void f(int a) { " + piece * 2000 + "¦") == SemanticContext()


def test_a_chain_too_long_to_follow_is_unknown(semantics_at):
    text = 'class A { void f() { ""%s.¦'
    assert "trim" in semantics_at(text % (".trim()" * 50)).names
    assert not semantics_at(text % (".trim()" * 500)).names


def test_circular_inheritance_filters_nothing(semantics_at):
    semantics = semantics_at("class A extends B { void f() { this.¦ } } class B extends A {}")
    assert semantics.after_dot
    assert not semantics.exhaustive
