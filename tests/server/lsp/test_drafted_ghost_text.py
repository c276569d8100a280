"""Ghost text with the real 135M model. A late draft is not shown, so a test asks until one is in time."""

import itertools

import pytest

from support.client import Client, eventually

SUM = "class Sums {\n  static int sum(int[] values) {\n    int total = 0;\n    %s\n  }\n}\n"
URI, NUMBERS = "untitled:Sums", itertools.count()


@pytest.fixture(scope="module")
def editor(small_model):
    with Client() as client:
        options = {"model": small_model, "ghostThreshold": 0.1}
        assert client.initialize(options=options).wait_until_loaded()["state"] == "ready"
        yield client


def writes(editor, text, wanted, **context):
    texts = itertools.cycle([text, text + "\n"])  # so each try is at a new place, where the model has longer
    eventually(lambda: any(wanted in it["insertText"] for it in editor.ghosts(next(texts), **context)))


def test_it_writes_a_loops_header(editor):
    writes(editor, SUM % "for (int i = 0; ¦)", "i < values.length;")


def test_it_writes_a_message_like_the_one_above(editor):
    check = 'Objects.requireNonNull(%s, "%s must not be null");\n    '
    checks = "".join(check % (it, it) for it in ("name", "street")) + "Objects.requireNonNull(city, ¦)"
    body = f"A(String name, String street, String city) {{\n    {checks}\n  }}"
    text = f"import java.util.Objects;\nclass A {{\n  {body}\n}}\n"
    writes(editor, text, '"city must not be null"')


def test_it_writes_in_a_comment(editor):
    writes(editor, "/*\n * Licensed under the Apache Lic¦\n */\nclass A {}\n", "ense, Version 2.0")


def test_invoked_by_hand_it_writes_a_body(editor):
    text = "class Sums {\n  /** Adds up the values. */\n  static int sum(int[] values) {\n    ¦\n  }\n}\n"
    writes(editor, text, "return", triggerKind=1)


def waiting(editor):
    """Asks for a line by hand in a long text, which the model takes seconds to read."""
    count = next(NUMBERS)
    fields = "".join(f"  int field{count}x{it};\n" for it in range(200))
    position = editor.open(URI, SUM.replace("{\n", "{\n" + fields, 1) % "¦")
    return position, editor.ask_for_ghost(URI, position, triggerKind=1)


def test_the_list_and_the_status_do_not_wait_for_the_model(editor):
    position, ghost = waiting(editor)
    listed, status = editor.ask_for_list(URI, position), editor.ask("foretype/status")
    assert [editor.reply()["id"] for _ in range(3)] == [listed, status, ghost]


def test_a_key_ends_the_wait(editor):
    position, ghost = waiting(editor)
    editor.status()
    editor.change(URI, "r", position)
    assert editor.answer(ghost).message["result"] == []


def test_a_cancellation_ends_the_wait(editor):
    _, ghost = waiting(editor)
    editor.status()
    editor.notify("$/cancelRequest", id=ghost)
    reply = editor.reply()
    assert (reply["id"], reply["error"]["code"]) == (ghost, -32800)
