"""The rules judge any text, however broken, and a warm session as a fresh one does."""

from random import Random

from foretype_models.languages.java.context import rules_at
from foretype_models.languages.java.lexer import lex
from foretype_models.text.tokens import FIXED_TOKENS

TEXT = """package shop;
import module java.base;
import java.awt.*;
import static java.lang.Math.*;
@SuppressWarnings({"a"}) @lombok.Data @lombok.Builder
public class Work<T extends Runnable> extends Thread implements Iterable<T> {
    enum Size { SMALL(1), @Deprecated LARGE; Size(int n) {} }
    sealed interface Pay { record Cash<K>(K coins, Size size) implements Pay {} }
    static final Map<String, Size> SIZES = new HashMap<>();
    /** {@link Size#SMALL} @param pay it */
    int fee(Pay pay, Size... sizes) throws IOException {
        try (var in = new FileReader("")) { in.read(); throw new Error(); }
        catch (IOException | Error e) { return 0; } catch (final Exception e) { }
        Runnable task = new Runnable() { @Override public void run() { SIZES.forEach((a, b) -> b.name()); } };
        return switch (pay) { case Pay.Cash(var coins, var size) when size == Size.SMALL -> size.ordinal(); };
    }
}
module m { requires transitive java.sql; exports shop to m; }
"""
WORDS = ["Size", "SMALL", "Cash", "List", "run", "forEach", "pay", "fee", "java", "var", "this", "Error"]
ROUNDS = 150


def judged(session, query):
    context = session.locate(query)
    if not context:
        return None
    rules = rules_at(context)
    words = (*WORDS, *rules.expected_words("")[:5], *rules.expected_words("a")[:5])
    meanings = [rules.meanings(word) for word in words]
    calls = [rules.constructor_call(it) for found in meanings for it in found]
    return meanings, calls, [(rules.preferences(word), rules.once_imported(word)) for word in words]


def test_broken_code_is_judged_as_a_fresh_session_would(editor):
    random, warm, marks = Random(0), editor.predictor.open(), [*lex(TEXT), *FIXED_TOKENS[5:]]
    for _ in range(ROUNDS):
        text = TEXT
        for _ in range(random.randrange(3)):
            at = random.randrange(len(text))
            text = f"{text[:at]} {random.choice(marks)} {text[at + random.choice([0, 3, 40]) :]}"
        at = random.randrange(len(text))
        query = editor.query(f"{text[:at]}¦{text[at + random.choice([0, 0, 20, 2000]) :]}")
        assert judged(warm, query) == judged(editor.predictor.open(), query)
        assert len(editor.predictor.complete(warm, query, 5).suggestions) <= 5
