"""A run's results as Markdown."""

from collections.abc import Iterator, Sequence

from benchmarks.client.lsp import Json
from benchmarks.speed.plan import BURST_KEYS
from benchmarks.speed.targets import Row, look_up

_UNMEASURED = "not measured"
_TYPED = {
    "Foretype": "foretype.typing",
    "jdtls": "jdtls.typing",
    "the floor": "floor.typing",
    "Foretype, indexing or learning": "foretype.busy",
    "small file": "file.small",
    "large file, top": "file.top",
    "large file, middle": "file.middle",
    "large file, end": "file.end",
    "the project, not learned": "workspace.small.typing",
    "ten times the workspace": "workspace.large.typing",
    "service, one client": "service.one",
    "service, all clients": "service.many",
}


def markdown(rows: Sequence[Row], results: Json) -> str:
    targets = _table(["", "Foretype", "against", "ratio", "target", "met"], [_cells(row) for row in rows])
    cases = {name: found for name, path in _TYPED.items() if (found := look_up(results["figures"], path))}
    typed = _table(
        [
            "keys typed into",
            "lists",
            "median",
            "p99",
            "slowest",
            "held the name",
            "ghost median",
            "p99",
            "errors",
        ],
        [[name, *_typing_cells(found)] for name, found in cases.items()],
    )
    return "\n\n".join([targets, typed, "\n".join(f"- {note}" for note in _notes(results))])


def _table(head: list[str], rows: list[list[str]]) -> str:
    first, *others = (f"| {' | '.join(cells)} |" for cells in [head, *rows])
    return "\n".join([first, "|---" * len(head) + "|", *others])


def _cells(row: Row) -> list[str]:
    target = "" if row.limit is None else f"at most {row.limit:.3g}{'' if row.against else f' {row.unit}'}"
    is_measured = (row.ratio if row.against else row.value) is not None
    return [
        row.name,
        _amount(row.value, row.unit) or _UNMEASURED,
        row.against and f"{row.against}: {_amount(row.other, row.unit) or _UNMEASURED}",
        "" if row.ratio is None else f"{row.ratio:.3g}",
        target.replace(" %", "%"),
        {True: "yes", False: "no", None: "no target" if is_measured else _UNMEASURED}[row.met],
    ]


def _typing_cells(typing: Json) -> list[str]:
    return [
        f"{look_up(typing, 'list.n') or 0:,}",
        _amount(look_up(typing, "list.median"), "ms"),
        _amount(look_up(typing, "list.p99"), "ms"),
        _amount(look_up(typing, "list.max"), "ms"),
        "" if typing["right_name"] is None else f"{typing['right_name']:.0%}",
        _amount(look_up(typing, "ghost.median"), "ms"),
        _amount(look_up(typing, "ghost.p99"), "ms"),
        str(typing["errors"]),
    ]


def _amount(value: float | None, unit: str) -> str:
    return (
        ""
        if value is None
        else f"{value:,.{2 if value < 1 else 1 if value < 100 else 0}f} {unit}".replace(" %", "%")
    )


def _notes(results: Json) -> Iterator[str]:
    plan, project, machine, figures = (results[it] for it in ("plan", "project", "machine", "figures"))
    yield (
        f"{project['name']}: {project['files']:,} files with {project['tokens']:,} tokens in the workspace, "
        f"and {project['typed_files']} kept out and typed in. Seed {plan['seed']}, and a pause of "
        f"{1e3 * plan['pause']:g} ms after each key. The run took {results['seconds']:.0f} s."
    )
    if busy := look_up(figures, "foretype.busy"):
        yield (
            f"{busy['keys_typed']:,} keys were typed from the launch on, in bursts of {BURST_KEYS}. The "
            f"status said indexing at {busy['indexing_share']:.0%} of them, learning at "
            f"{busy['learning_share']:.0%} and either at {busy['share']:.0%}. In those {busy['seconds']:.0f} "
            f"s Foretype's child processes used {busy['background_cpu_s']:.0f} s of CPU."
        )
    if workspace := figures.get("workspace"):
        large = workspace["large"]
        yield (
            f"The large workspace had {large['files']:,} files with {large['tokens']:,} tokens, and took "
            f"{large['peak_mb']:,.0f} MB at the peak."
        )
    if whole := figures.get("whole"):
        yield f"The whole workspace had {whole['files']:,} files, indexed in {whole['indexing_s']:.0f} s."
    if many := look_up(figures, "service.many"):
        yield f"The service took {many['keys_per_second']:.0f} keys a second from {many['clients']} clients."
    yield (
        f"{machine['processor']}, {machine['cores']} logical cores ({machine['load_before']:.0%} busy before "
        f"the run), {machine['memory_gb']:.0f} GB, {machine['system']}. Memory is {machine['memory_kind']}."
    )
    versions = {**machine["versions"], "jdtls": look_up(figures, "jdtls.version")}
    yield ", ".join(f"{name} {number}" for name, number in versions.items() if number) + "."
    for step, problem in results["failures"].items():
        yield f"Measuring {step} failed: {problem}"
