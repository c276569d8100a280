"""Formats an evaluation's report as text tables."""

from collections.abc import Iterator, Sequence

from foretype_training.evaluation.figures import ACCURACIES, GROUPS, Figures

_HEADINGS = ("Top-1", "Top-5", "Top-10", "MRR@10")
_UNK_LABEL = "<unk> and placeholders scored as words"


def as_text(report: Figures) -> str:
    label = f" [{_UNK_LABEL}]" if report["unk_as_word"] else ""
    lines = list(_conditions(report))
    for model in filter(None, (report, report.get("against"))):
        lines += ["", f"{model['model']}{label}; vocabulary: {model['vocabulary']}", *_model(model)]
    if comparison := report.get("comparison"):
        lines += [
            "",
            f"{report['model']} less {report['against']['model']}{label}",
            *_differences(comparison),
        ]
        lines += ["", f"Sentence by sentence{label}", *_sentences(comparison)]
    return "\n".join(lines)


def _conditions(report: Figures) -> Iterator[str]:
    imports = "" if report["imports"] else ", without import lines"
    yield f"Scenario {report['scenario']}{imports}, seed {report['seed']}. In brackets: 95% intervals."
    yield f"Libraries: {', '.join(report['libraries']) or 'none'}"
    for project, sample in report["samples"].items():
        yield (
            f"{project}: scored {sample['tokens']:,} of {sample['of_tokens']:,} tokens, drawn from "
            f"{sample['files']:,} of {sample['of_files']:,} test files; files learned beforehand: "
            f"{sample['known_files']:,}; duplicates left out: {len(sample['duplicates']):,}"
        )


def _model(model: Figures) -> Iterator[str]:
    parts = [*model["projects"].items(), *([("overall", model)] if len(model["projects"]) > 1 else [])]
    accuracy = [["", "", "tokens", *_HEADINGS]]
    surprise = [["", "", "left out", "bits per token", "perplexity"]]
    for name, part in parts:
        for group in GROUPS:
            figures = part[group]
            accuracy.append(
                [name, group, f"{figures['tokens']:,}", *(_cell(figures, it) for it in ACCURACIES)]
            )
            cells = _cell(figures, "bits_per_token", ".2f"), _cell(figures, "perplexity", ".4g")
            surprise.append([name, group, f"{figures['outside_vocabulary']:,}", *cells])
    yield from (*_aligned(accuracy), "", *_aligned(surprise))


def _differences(comparison: Figures) -> Iterator[str]:
    keys, headings = [*ACCURACIES, "fewer_top1_misses"], [*_HEADINGS, "fewer Top-1 misses"]
    if comparison["same_vocabulary"]:
        keys, headings = [*keys, "bits_per_token"], [*headings, "bits per token"]
    rows = [[group, *(_cell(comparison[group], key, "+.3f") for key in keys)] for group in GROUPS]
    yield from _aligned([["", *headings], *rows])
    if not comparison["same_vocabulary"]:
        yield "The vocabularies differ, so the perplexities cannot be compared. This compares ranks only."


def _sentences(comparison: Figures) -> Iterator[str]:
    rows = [["length", "", "sentences", "first", "second", "Wilcoxon p", "Cliff's delta"]]
    for length, tops in {"any": comparison["sentences"], **comparison["by_length"]}.items():
        for heading, it in zip(_HEADINGS, tops.values(), strict=False):
            means = f"{it['first']:.3f}", f"{it['second']:.3f}"
            effect = f"{it['delta']:+.3f} {it['magnitude']}"
            rows.append([length, heading, f"{it['units']:,}", *means, f"{it['p']:.2g}", effect])
    return _aligned(rows)


def _cell(figures: Figures, key: str, form: str = ".3f") -> str:
    if figures[key] is None:
        return "-"
    interval = figures["intervals"][key]
    return f"{figures[key]:{form}}" + (f" [{interval[0]:{form}}, {interval[1]:{form}}]" if interval else "")


def _aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
