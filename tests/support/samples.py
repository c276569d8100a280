"""Small networks and made-up Java, for tests that need many files."""

from random import Random

import numpy as np

from foretype_models.baselines.pointer.checkpoint import PointerCheckpoint, PointerConfig
from foretype_models.network.checkpoint import AttentiveCheckpoint, AttentiveConfig
from foretype_models.network.vocabulary import Vocabulary

NOUNS = ("invoice", "parcel", "ledger", "route", "ticket", "sensor", "harbour", "voucher", "crate", "tariff")
TINY_ATTENTIVE = """
kind = "attentive"
length = 400
validation_tokens = 1600
learning_rate = 0.02
[model]
embedding = 24
hidden = 24
backward = 8
width = 24
inner = 24
layers = 1
heads = 2
key = 8
value = 8
pointer = 16
"""


def random_checkpoint(seed=0):
    shape = PointerConfig(embedding=12, hidden=16, summary=10, key=6, window=20)
    vocabulary = Vocabulary(["String", "System", "out", "size", "value"], ["get", "set", "value", *NOUNS])
    random = np.random.default_rng(seed)
    sizes = shape.tensors(vocabulary.rows)
    weights = {name: random.normal(0, 0.3, size).astype(np.float32) for name, size in sizes.items()}
    return PointerCheckpoint(shape, vocabulary, weights)


def random_attentive_checkpoint(seed=0):
    shape = AttentiveConfig(12, 16, 8, 16, inner=12, layers=2, heads=2, key=6, value=10, pointer=7)
    vocabulary, random = random_checkpoint().vocabulary, np.random.default_rng(seed)
    sizes = shape.tensors(vocabulary.rows)
    weights = {name: random.normal(0, 0.3, size).astype(np.float32) for name, size in sizes.items()}
    return AttentiveCheckpoint(shape, vocabulary, weights)


def java_class(name, methods=6):
    """The same name gives the same class. All of them share a house style that no library has."""
    random = Random(name)
    lines = ["package depot;", "", f"public class {name} {{", "  private final Dispatcher dispatcher;"]
    for _ in range(methods):
        first, second = random.sample(NOUNS, 2)
        lines += [
            f"  Receipt {first}For{second.title()}({first.title()} {first}, int {second}Count) {{",
            f"    Audit.checkpoint({first}).stamp({second}Count).seal();",
            f"    if ({second}Count {random.choice(['>', '<', '=='])} 0) {{",
            f"      dispatcher.enqueue{second.title()}({first});",
            "    }",
            f"    return Receipt.issuedFor({first});",
            "  }",
        ]
    return "\n".join([*lines, "}", ""])


LONG_CLASS = java_class("Yard", methods=160)  # which takes a child process to learn


def write_project(folder, files=8):
    folder.mkdir(parents=True)
    for number in range(files):
        name = f"{folder.name.title()}{number}"
        (folder / f"{name}.java").write_text(java_class(name))
    return folder
