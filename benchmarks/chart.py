"""The README's chart: how fast each queue drains no-op jobs."""

from pathlib import Path

import matplotlib
from matplotlib.figure import Figure as Canvas

from benchmarks.contenders.registry import BASELINE, CLASSES
from benchmarks.results import Results
from benchmarks.stores import LABELS, LOCAL

OURS, THEIRS, NOTE = "#2563eb", "#a8b0bd", "#57606a"
# Text stays text, and ids are stable, so that the file is small and its diffs are too.
SVG_SETTINGS = {"svg.fonttype": "none", "svg.hashsalt": "queuety"}


def draw_chart(results: Results, path: Path) -> None:
    drains = sorted(
        (
            each
            for each in results.named("drain")
            if each.database in LOCAL and each.contender != BASELINE
        ),
        key=lambda figure: figure.median,
    )
    if not drains:
        return
    canvas = Canvas(figsize=(8, 1.1 + 0.36 * len(drains)), layout="constrained")
    axes = canvas.subplots()
    bars = axes.barh(
        [f"{CLASSES[each.contender]} on {LABELS[each.database]}" for each in drains],
        [each.median for each in drains],
        color=[OURS if each.contender == "queuety" else THEIRS for each in drains],
        height=0.68,
    )
    axes.bar_label(bars, fmt="{:,.0f}", padding=4)
    axes.set_title("No-op jobs drained per second", loc="left", fontweight="bold")
    axes.set_xticks([])
    axes.margins(x=0.12)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    note = f"Commits are durable, except on Redis.\n{drains[-1].origin}"
    axes.set_xlabel(note, loc="left", color=NOTE, fontsize=8)

    path.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context(SVG_SETTINGS):
        canvas.savefig(path, metadata={"Date": None, "Creator": None})
