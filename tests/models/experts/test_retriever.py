from itertools import islice

import pytest

from foretype_models.experts.context import Query
from foretype_models.experts.document_network import DocumentNetwork
from foretype_models.languages.java.language import JAVA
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
    return ProjectSnapshot().updated({key: FileRecord.of(text, JAVA) for key, text in FILES.items()})


def context_in(snapshot, text=TEXT):
    return reciting("").open().locate(Query(text, len(text), "Own.java", snapshot, language=JAVA))


def caught_up(context):
    network = DocumentNetwork(WEIGHTS)
    list(network.prepare(context))
    return network


def copied(network, context):
    return network.predict(context).copied


def test_like_code_is_retrieved_but_not_the_saved_version_of_the_open_file(snapshot):
    names = copied(caught_up(context_in(snapshot)), context_in(snapshot))
    assert "secretName" in names and "savedName" not in names


def test_a_request_retrieves_nothing_and_a_pause_renews_its_answer(snapshot):
    context, network = context_in(snapshot), DocumentNetwork(WEIGHTS)
    assert network.predict(context).retrieved == 0
    list(network.prepare(context))
    assert "secretName" in copied(network, context)


@pytest.mark.parametrize("replacement", [None, FileRecord.of("class Keeper { Vault vault; }", JAVA)])
def test_a_file_that_is_gone_or_changed_leaves_the_memory_at_once(snapshot, replacement):
    network, changed = caught_up(context_in(snapshot)), snapshot.updated({"Keeper.java": replacement})
    assert "secretName" in copied(network, context_in(snapshot))
    later = context_in(changed)
    assert "secretName" not in copied(network, later)
    list(network.prepare(later))
    assert copied(network, later) == pytest.approx(copied(caught_up(later), context_in(changed)), abs=1e-4)


def test_work_that_every_keystroke_interrupts_still_gets_done(snapshot):
    context, network = context_in(snapshot, java_class("Own")[:-3]), DocumentNetwork(WEIGHTS)
    for _ in range(200):
        list(islice(network.prepare(context), 1))
    assert network.predict(context).retrieved == caught_up(context).predict(context).retrieved > 0
