"""The same keys in each of the three servers."""

import time

from benchmarks.client.lsp import Json
from benchmarks.speed.jdtls import jdtls, wait_until_built, write_eclipse_project
from benchmarks.speed.material import Material
from benchmarks.speed.plan import Plan
from benchmarks.speed.servers import Launch, Server, floor, foretype, serving, wait_until_done
from benchmarks.speed.typist import opened, seconds_to_first_use, share, summary, type_stretches


def measure_floor(plan: Plan, material: Material) -> Json:
    with serving(floor(), material.workspace) as (client, meter, _):
        type_stretches(client, material.early, meter.sleep, pause=0)
        strokes = type_stretches(client, material.timed, meter.sleep, plan.pause)
        return {"typing": summary(strokes), "rest_mb": meter.memory_mb()}


def measure_foretype(plan: Plan, material: Material) -> Json:
    _launch_once(foretype(material.scratch / "first-state"), material)
    with serving(foretype(material.scratch / "state"), material.workspace) as server:
        client, meter, launched = server
        figures: Json = {"first_use_s": seconds_to_first_use(server, material.probe)}
        figures["busy"] = _type_while_busy(server, plan, material)
        wait_until_done(client, meter, plan.wait, "indexing", "learning")
        figures["ready_s"] = time.perf_counter() - launched
        figures["learning_cpu_s"] = meter.cpu_seconds(children_only=True)
        figures["tokens_learned"] = client.status()["tokensLearned"]
        return figures | _type_and_rest(server, plan, material)


def measure_jdtls(plan: Plan, material: Material) -> Json:
    assert plan.jdtls
    home = material.scratch / "jdtls-home"
    _launch_once(jdtls(plan.jdtls, home, material.scratch / "jdtls-first-data"), material)
    root = write_eclipse_project(material.scratch / "eclipse", material.sources)
    with serving(jdtls(plan.jdtls, home, material.scratch / "jdtls-data"), root) as server:
        figures: Json = {"first_use_s": seconds_to_first_use(server, material.probe)}
        wait_until_built(server, plan.wait)
        figures["ready_s"] = time.perf_counter() - server.launched
        type_stretches(server.client, material.early, server.meter.sleep, pause=0)
        wait_until_built(server, plan.wait)
        return figures | _type_and_rest(server, plan, material)


def _launch_once(launch: Launch, material: Material) -> None:
    """Fills the caches that an installation fills only once: Python's bytecode, and Eclipse's of plugins."""
    (empty := material.scratch / "empty").mkdir(exist_ok=True)
    with serving(launch, empty) as server:
        server.client.request("shutdown")


def _type_while_busy(server: Server, plan: Plan, material: Material) -> Json:
    client, meter, _ = server
    used, started = meter.cpu_seconds(children_only=True), time.perf_counter()
    strokes = type_stretches(client, material.early, meter.sleep, plan.pause, plan.gap)
    busy = [it for it in strokes if it.indexing or it.learning]
    return summary(busy) | {
        "keys_typed": len(strokes),
        "share": len(busy) / len(strokes),
        "indexing_share": share(it.indexing for it in strokes),
        "learning_share": share(it.learning for it in strokes),
        "background_cpu_s": meter.cpu_seconds(children_only=True) - used,
        "seconds": time.perf_counter() - started,
    }


def _type_and_rest(server: Server, plan: Plan, material: Material) -> Json:
    client, meter, _ = server
    strokes = type_stretches(client, material.timed, meter.sleep, plan.pause)
    with opened(client, material.timed[-1]):
        meter.sleep(plan.rest)
        return {
            "version": client.info.get("version"),
            "typing": summary(strokes),
            "idle_share": meter.share_of_core(plan.rest),
            "rest_mb": meter.memory_mb(),
            "rest_processes": len(meter.processes()),
            "peak_mb": meter.peak_mb,
        }
