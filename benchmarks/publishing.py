"""Writes the published results into the manual."""

import re

from benchmarks import ROOT
from benchmarks.passages import Passages
from benchmarks.results import Results

RESULTS = ROOT / "benchmarks" / "results.json"
CHART = ROOT / "docs" / "images" / "benchmark.svg"
PAGES = (ROOT / "README.md", ROOT / "docs" / "performance.md")

_PASSAGE = re.compile(r"(<!-- figures: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)


def with_figures(text: str, results: Results) -> str:
    """Rewrite what stands between each `<!-- figures: NAME -->` and its `<!-- end -->`."""
    passages = Passages(results)
    return _PASSAGE.sub(lambda part: f"{part[1]}{getattr(passages, part[2])()}\n{part[3]}", text)


def publish(results: Results) -> None:
    from benchmarks.chart import draw_chart  # Matplotlib is installed with the peers.

    draw_chart(results, CHART)
    for page in PAGES:
        page.write_text(with_figures(page.read_text("utf-8"), results), "utf-8")
