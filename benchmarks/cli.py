"""The command line."""

import signal
import sys
from collections.abc import Collection
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from benchmarks import ROOT
from benchmarks.chart import draw_chart
from benchmarks.contenders.registry import CLASSES
from benchmarks.measures.registry import MEASURES
from benchmarks.report import print_report
from benchmarks.results import Results
from benchmarks.runner import Runner
from benchmarks.stores import LABELS

PUBLISHED_RESULTS = ROOT / "benchmarks" / "results.json"
PUBLISHED_CHART = ROOT / "docs" / "images" / "benchmark.svg"
ALL = "all"
PIPED_WIDTH = 130

main = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@main.command()
def benchmark(
    measures: Annotated[str, typer.Option("--measures", "-m", help=", ".join(MEASURES))] = ALL,
    databases: Annotated[str, typer.Option("--databases", "-d", help=", ".join(LABELS))] = ALL,
    contenders: Annotated[str, typer.Option("--contenders", "-c", help=", ".join(CLASSES))] = ALL,
    repeats: Annotated[int, typer.Option("--repeats", "-r", min=1)] = 3,
    scale: Annotated[float, typer.Option(min=0, help="Multiplies every count of jobs.")] = 1,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            dir_okay=False,
            help="Keep figures in this JSON file, with the chart beside it, "
            "and leave the published ones alone.",
        ),
    ] = None,
    merge: Annotated[
        list[Path] | None,
        typer.Option(exists=True, dir_okay=False, help="Take in another run's JSON file."),
    ] = None,
    report_only: Annotated[bool, typer.Option("--report-only", help="Measure nothing.")] = False,
) -> None:
    """Run Queuety and its peers on the same work, and judge the figures against the targets.

    Lists are comma-separated. Targets against a small table need the drain measure too.
    Figures are merged into benchmarks/results.json, replacing older ones.
    The chart goes to docs/images/benchmark.svg.
    """
    if sys.platform != "linux":
        sys.exit("The benchmark reads CPU time and memory in ways that only Linux offers.")
    if scale != 1 and output is None:
        raise typer.BadParameter("needs --output, to keep it unpublished", param_hint="--scale")
    runner = Runner(
        measures=_chosen(measures, MEASURES, "--measures"),
        contenders=_chosen(contenders, CLASSES, "--contenders"),
        databases=_chosen(databases, LABELS, "--databases"),
        repeats=repeats,
        scale=scale,
        log=Console(stderr=True, highlight=False),
    )
    path = output or PUBLISHED_RESULTS
    results = Results.load(path) if path.exists() else Results()
    for other in merge or []:
        results.merge(Results.load(other))
    if not report_only:
        _measure_into(results, path, runner)

    results.save(path)
    draw_chart(results, output.with_suffix(".svg") if output else PUBLISHED_CHART)
    print_report(results, Console(width=None if sys.stdout.isatty() else PIPED_WIDTH))
    if runner.failures:
        sys.exit(f"These failed, so any figures shown are older: {', '.join(runner.failures)}")


def _measure_into(results: Results, path: Path, runner: Runner) -> None:
    # Unwind as on Ctrl-C, so that no server or worker is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with closing(runner.run()) as turns:
        for turn in turns:
            results.merge(turn)
            results.save(path)  # An interrupted run keeps what it has measured.


def _chosen(names: str, known: Collection[str], option: str) -> Collection[str]:
    chosen = known if names == ALL else names.split(",")
    if unknown := [name for name in chosen if name not in known]:
        problem = f"{', '.join(unknown)} is not one of {', '.join(known)}"
        raise typer.BadParameter(problem, param_hint=option)
    return chosen
