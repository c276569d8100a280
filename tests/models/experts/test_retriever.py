from itertools import islice

import pytest

from foretype_models.experts.context import Query
from foretype_models.experts.retriever import Retriever
from foretype_models.network.inference import AttentiveWeights
from foretype_models.project.record import FileRecord
from foretype_models.project.snapshot import ProjectSnapshot
from support.fixed_expert import reciting
from support.samples import java_class, random_attentive_checkpoint

WEIGHTS = AttentiveWeights(random_attentive_checkpoint())
TEXT = "class Own { void f(Vault vault, Lock lock) { " + "vault.unseal(lock); " * 8
FILES = {
    **{f"Depot{number}.java": java_class(f"Depot{number}") for number in range(20)},
    "Keeper.java": "class Keeper { void g(Vault vault, Lock lock) { vault.unseal(lock).secretName(); } }",
    "Own.java": "class Own { void f(Vault vault, Lock lock) { vault.unseal(lock).savedName(); } }",
}


@pytest.fixture(scope="module")
def snapshot():
    return ProjectSnapshot().updated({key: FileRecord.of(text) for key, text in FILES.items()})


def context_in(snapshot, text=TEXT):
    return reciting("").open().locate(Query(text, len(text), "Own.java", snapshot))


def caught_up(context):
    retriever = Retriever(WEIGHTS)
    list(retriever.catch_up(context))
    return retriever


def test_like_code_is_retrieved_but_not_the_saved_version_of_the_open_file(snapshot):
    names = caught_up(context_in(snapshot)).memory(context_in(snapshot)).names
    assert "secretName" in names and "savedName" not in names


def test_a_request_reads_nothing(snapshot):
    assert Retriever(WEIGHTS).memory(context_in(snapshot)).names == []


@pytest.mark.parametrize("replacement", [None, FileRecord.of("class Keeper { Vault vault; }")])
def test_a_file_that_is_gone_or_changed_leaves_the_memory_at_once(snapshot, replacement):
    retriever = caught_up(context_in(snapshot))
    later = context_in(snapshot.updated({"Keeper.java": replacement}))
    assert "secretName" not in retriever.memory(later).names
    list(retriever.catch_up(later))
    assert retriever.memory(later).names == caught_up(later).memory(later).names


def test_work_that_every_keystroke_interrupts_still_gets_done(snapshot):
    context, retriever = context_in(snapshot, java_class("Own")[:-3]), Retriever(WEIGHTS)
    for _ in range(200):
        list(islice(retriever.catch_up(context), 1))
    assert retriever.memory(context).names == caught_up(context).memory(context).names != []
