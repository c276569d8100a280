"""The CPU time that saving an edit of one line costs, with all the indexing and learning that follow."""

import itertools

from benchmarks.client.lsp import Json
from benchmarks.client.positions import offset_of, position_after
from benchmarks.files import write_files
from benchmarks.speed.material import Material
from benchmarks.speed.plan import Plan
from benchmarks.speed.servers import Server, foretype, serving, wait_until_done
from benchmarks.speed.stretches import choose_stretches


def measure_saves(plan: Plan, material: Material) -> Json:
    with serving(foretype(material.scratch / "state"), material.workspace) as server:
        wait_until_done(server.client, server.meter, plan.wait, "indexing", "learning")
        learned = server.client.status()["tokensLearned"]
        cpu_s = cpu_seconds_a_save(server, plan, material, plan.saves)
        return {"cpu_s": cpu_s, "tokens_learned": server.client.status()["tokensLearned"] - learned}


def cpu_seconds_a_save(server: Server, plan: Plan, material: Material, count: int) -> float:
    """Adds a statement and saves, `count` times. Each save waits until the last is dealt with."""
    client, meter, _ = server
    texts, used = dict(material.learned), meter.cpu_seconds()
    for number, stretch in enumerate(itertools.islice(choose_stretches(material.learned, plan.seed), count)):
        uri, text = (client.root / stretch.file).as_uri(), texts[stretch.file]
        # No line break, so that the stretch's line keeps its number for later edits.
        start, statement = position_after(stretch.above), f"int added{number} = hashCode(); "
        cursor = offset_of(text, start)
        texts[stretch.file] = text[:cursor] + statement + text[cursor:]
        client.open_document(uri, text)
        client.change(uri, statement, start)
        write_files(client.root, {stretch.file: texts[stretch.file]})
        client.save(uri)
        client.close_document(uri)  # or else the edit would be learned only after a pause
        meter.sleep(plan.save_gap)
        wait_until_done(client, meter, plan.wait, "indexing", "learning")
    return (meter.cpu_seconds() - used) / count
