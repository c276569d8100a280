"""Draws docs/images/ghost.png from the table of thresholds in docs/results.md. Needs matplotlib."""

import re
from pathlib import Path

from matplotlib import pyplot

DOCS = Path(__file__).parents[1] / "docs"


def main() -> None:
    section = (DOCS / "results.md").read_text("utf-8").partition("### The threshold")[2].partition("\n#")[0]
    rows = re.findall(r"^\| ([^|]+) \| ([\d.]+) \| ([\d.]+) \|$", section, re.MULTILINE)
    ours = [(float(saved), float(precision)) for label, precision, saved in rows if label[0].isdigit()]
    figure, axes = pyplot.subplots(figsize=(6, 4), layout="constrained")
    axes.plot(*zip(*ours, strict=True), marker="o", label="Foretype, by ghostThreshold")
    for label, precision, saved in rows:
        point = float(saved), float(precision)
        if label[0].isdigit():
            axes.annotate(label, point, xytext=(6, 4), textcoords="offset points")
        else:
            axes.plot(*point, marker="s", linestyle="", label=label)
    axes.set(xlabel="share of keystrokes saved", ylabel="precision", title="Ghost text on gson and NewPipe")
    axes.margins(0.12)
    axes.grid(alpha=0.3)
    axes.legend(loc="lower center")
    figure.savefig(DOCS / "images" / "ghost.png", dpi=120)


if __name__ == "__main__":
    main()
