from dataclasses import replace
from random import Random
from unittest.mock import Mock

import numpy as np
import pytest
import torch

from foretype_models.languages.java.language import JAVA
from foretype_models.languages.java.lexer import lex
from foretype_models.network.batch_reader import FileToRead, predict_files
from foretype_models.network.chunks import CHUNK
from foretype_models.network.inference import AttentiveWeights
from foretype_models.network.inputs import header_of
from foretype_models.network.interface import Prompt
from foretype_models.network.module import AttentiveModule
from foretype_models.network.session import AttentiveSession
from foretype_models.text.token_buffer import TokenBuffer
from foretype_models.text.tokens import NAME_CLASS, START, is_name
from foretype_models.text.typed_tokens import UNTYPED, TypedTokens
from foretype_training.train.attentive import batches, encoding
from support.samples import java_class, random_attentive_checkpoint

CHECKPOINT = random_attentive_checkpoint()
WEIGHTS = AttentiveWeights(CHECKPOINT)


def prompt_at(above, below=(), generated=()):
    buffer, text = TokenBuffer(JAVA), " ".join(above) + " "
    buffer.update(f"{text} {' '.join(below)}")
    return Prompt(buffer, buffer.cursor(len(text)), "src/Own.java", tuple(generated))


def assert_same(one, other):
    np.testing.assert_allclose(one.classes, other.classes, atol=1e-3)
    np.testing.assert_allclose(one.generated, other.generated, atol=1e-3)
    assert one.copied == pytest.approx(other.copied, abs=1e-4)


@pytest.mark.parametrize("sees_the_project", [True, False])
def test_serving_gives_what_training_does_though_it_cannot_see_the_hole(monkeypatch, sees_the_project):
    """The files have the lengths at which training's LSTMs start just where serving's do."""
    monkeypatch.setattr(encoding, "_WITHOUT_PROJECT", 1 - sees_the_project)
    monkeypatch.setattr(encoding, "_WHOLE_IMPORTS", 0)
    header = header_of("Own", [])[0]
    other = lex(java_class("Other"))[3:150]
    other += [";"] * (encoding.ROW - len(header) - len(other))
    own = lex(java_class("Own"))[3:][: encoding.ROW // 2 - 1 - len(header)]
    files, random = [("Other", other), ("Own", own)], np.random.default_rng(0)
    group = encoding.GroupEncoder(CHECKPOINT.vocabulary, 0).encode(files, random, training=False)
    batch = batches.batch_of([group], torch.device("cpu"), torch.float32)
    network = AttentiveModule(CHECKPOINT.shape, CHECKPOINT.vocabulary.rows)
    network.load_weights(CHECKPOINT.weights)
    with torch.no_grad():
        outputs = network(network.compose(batch.rows, batch.weights), batch.inputs)

    project = {"Other.java": Mock(tokens=lambda: other)}
    first, names, holes = encoding.ROW + len(header), batch.inputs.names.flatten().tolist(), set()
    for at, token in enumerate(own[1:], 1):
        resume = int(batch.inputs.resumes[first + at]) - first
        holes.add(resume < len(own))
        prompt = prompt_at(own[:at], own[resume:])
        prompt = replace(prompt, files=project, search=lambda size: [("Other.java", 0)] * sees_the_project)
        session = AttentiveSession(WEIGHTS)
        list(session.prepare(prompt))
        served = session.read(prompt)
        np.testing.assert_allclose(served.classes, outputs.classes[first + at].log_softmax(0), atol=1e-3)
        if is_name(token) and served.classes[NAME_CLASS] > -7:
            row = names.index(first + at)
            generated = torch.from_numpy(WEIGHTS.lexicon_vectors) @ outputs.queries[row]
            trained = torch.cat([generated, outputs.copies[row]]).softmax(0)
            holds_it = batch.slots[row // encoding.CHUNK] == batch.targets.flatten()[row]
            np.testing.assert_allclose(np.exp(served.generated), trained[: len(generated)], atol=1e-4)
            copied = float(trained[len(generated) :][holds_it].sum())
            assert served.copied.get(token, 0) == pytest.approx(copied, abs=1e-4)
            holes.add("name")
    assert holes == {True, False, "name"}


@pytest.mark.parametrize("methods", [6, 110])
def test_after_any_edits_the_answer_is_that_of_a_fresh_start(methods):
    random, session = Random(0), AttentiveSession(WEIGHTS)
    tokens = lex("import java.util.List; import a.B;" + java_class("Own", methods).partition("\n")[2])
    at = len(tokens) - 30
    for _ in range(25):
        at = random.choice([at + 1, at + 1, at - 3, at + CHUNK, random.randrange(len(tokens)), 3]) % len(
            tokens
        )
        tokens[at : at + random.randrange(3)] = random.choices(["Crate", "crate", ";", "import"], k=2)
        prompt = prompt_at(tokens[:at], tokens[at:], tokens[at : at + random.choice([0, 0, 2, 250])])
        for _ in zip(range(random.randrange(40)), session.prepare(prompt), strict=False):
            pass
        assert_same(session.read(prompt), AttentiveSession(WEIGHTS).read(prompt))


def test_files_read_in_a_batch_get_the_answers_of_a_session():
    random, files = Random(0), []
    for methods in (2, 45, 0, 9):
        tokens = lex("import java.util.List;" + java_class("Own", methods).partition("\n")[2])
        places = sorted({*random.choices(range(8, len(tokens)), k=25), min(CHUNK + 3, len(tokens) - 1)})
        resumes = [min(at + random.choice([1, 2, 9, 200, 9999]), len(tokens)) for at in places]
        files.append(FileToRead("Own", tokens, places, resumes))
    left = {
        (number, at): resume for number, it in enumerate(files) for at, resume in zip(*it[2:], strict=True)
    }
    for block in predict_files(WEIGHTS, files):
        for row, at in enumerate(block.places.tolist()):
            tokens, resume = files[block.file].tokens, left.pop((block.file, at))
            assert_same(block.distribution(row), WEIGHTS.open().read(prompt_at(tokens[:at], tokens[resume:])))
    assert not left


@pytest.mark.parametrize(
    ("code", "in_full"),
    [("package a.b;", True), ("package a.b; import c.", True), ("package a.b; import c.D; class", False)],
)
def test_the_package_and_imports_are_read_in_full_until_they_are_over(code, in_full):
    assert ("b" in WEIGHTS.open().read(prompt_at(lex(code))).copied) == in_full


@pytest.mark.parametrize("key", ["", "Untitled-1", "src/class.java", "src/Own.java"])
def test_a_files_name_is_copied_only_if_it_is_a_java_name(key):
    copied = WEIGHTS.open().read(replace(prompt_at(lex("class A { B")), key=key)).copied
    assert copied.keys() - {"A", "B"} == ({"Own"} if "Own" in key else set())


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("StringBuilder x = null; x", ("StringBuilder", START)),
        ("Map<String, List<Order>> x; this.x", ("Map", "Order")),
        ("void f(int[] x) { x", ("int", "[")),
        ("Order x; long x; x", ("long", START)),
        ("Order x; other.x", UNTYPED),
        ("if (a < B && c > x", UNTYPED),
        ("@Inject x", UNTYPED),
    ],
)
def test_a_name_has_the_type_of_its_latest_declaration(code, expected):
    assert TypedTokens(lex("class A { " + code)).types[-1] == expected


def test_a_declaration_that_is_taken_back_gives_no_type():
    typed = TypedTokens(lex("class A { Order x; long x;"))
    typed.truncate(6)
    typed.extend(["x"])
    assert typed.types[-1] == ("Order", START)


def test_imports_shrink_to_their_simple_names():
    tokens = lex("package a.b; import c.D; import e.*; import static f.G.h; class A {")
    header, skipped = header_of("A", tokens)
    assert (header, tokens[skipped:]) == ([START, "A", "D", "h", ";"], ["class", "A", "{"])
