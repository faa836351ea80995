"""The command line."""

import signal
import subprocess
import sys
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import click
from rich.console import Console

from benchmarks import publishing, sources
from benchmarks.contenders.registry import BASELINE, CLASSES
from benchmarks.measures.registry import MEASURES
from benchmarks.report import print_report
from benchmarks.results import Results
from benchmarks.runner import Runner
from benchmarks.stores import LABELS
from benchmarks.suites import SUITES, Step

PIPED_WIDTH = 150


def _list_option(*flags: str, known: Collection[str]) -> Callable[[Any], Any]:
    def parse(context: click.Context, option: click.Parameter, names: str | None) -> list[str]:
        chosen = list(known) if names is None else [name.strip() for name in names.split(",")]
        if unknown := [name for name in chosen if name not in known]:
            raise click.BadParameter(f"{', '.join(unknown)} is not one of {', '.join(known)}")
        return chosen

    return click.option(*flags, callback=parse, metavar="LIST", help=", ".join(known))


@click.command()
@click.option("--suite", type=click.Choice(list(SUITES)), default="full", show_default=True)
@_list_option("--measures", "-m", known=MEASURES)
@_list_option("--databases", "-d", known=LABELS)
@_list_option("--contenders", "-c", known=[name for name in CLASSES if name != BASELINE])
@click.option("--baseline", metavar="COMMIT", help="Have that commit's Queuety take turns too.")
@click.option("--repeats", "-r", type=click.IntRange(min=1), help="Samples of each figure.")
@click.option("--quick", is_flag=True, help="One sample, and smaller tables. Publishes nothing.")
@click.option(
    "--scale",
    type=click.FloatRange(min=0),
    default=1,
    help="Multiplies every count of jobs. Publishes nothing.",
)
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Keep figures in this JSON file, and leave the published ones alone.",
)
@click.option(
    "--merge",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    multiple=True,
    help="Take in another run's JSON file.",
)
@click.option("--report-only", is_flag=True, help="Measure nothing.")
def main(
    suite: str,
    measures: list[str],
    databases: list[str],
    contenders: list[str],
    baseline: str | None,
    repeats: int | None,
    quick: bool,
    scale: float,
    output: Path | None,
    merge: tuple[Path, ...],
    report_only: bool,
) -> None:
    """Run Queuety and its peers on the same work, and judge the figures against the targets.

    Lists are comma-separated. Targets against a small table need the drain measure too.
    Figures are published by merging them into benchmarks/results.json, where they replace older
    ones, and by rewriting the chart and the figures in README.md and docs/performance.md.
    """
    if sys.platform != "linux":
        sys.exit("The benchmark reads CPU time and memory in ways that only Linux offers.")
    steps = [
        Step(
            step.measure,
            [name for name in step.databases if name in databases],
            repeats or (1 if quick else step.repeats),
            scale * (MEASURES[step.measure].quick_scale if quick else 1),
            step.with_baseline,
        )
        for step in SUITES[suite]
        if step.measure in measures
    ]
    path = output or (None if quick or scale != 1 else publishing.RESULTS)
    results = Results.load(path) if path and path.exists() else Results()
    for other in merge:
        results.merge(Results.load(other))
    failures = [] if report_only else _measure_into(results, path, steps, contenders, baseline)

    if path:
        results.save(path)
    print_report(results, Console(width=None if sys.stdout.isatty() else PIPED_WIDTH))
    if path == publishing.RESULTS:
        publishing.publish(results)
    if failures:
        sys.exit(f"These failed, so any figures shown are older: {', '.join(failures)}")


def _measure_into(
    results: Results,
    path: Path | None,
    steps: list[Step],
    contenders: list[str],
    commit: str | None,
) -> list[str]:
    """Gives the turns that failed."""
    # Unwind as on Ctrl-C, so that no server or worker is left running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with ExitStack() as stack:
        try:
            baseline = stack.enter_context(sources.checked_out(commit)) if commit else None
        except subprocess.CalledProcessError:
            raise click.BadParameter(f"git cannot read {commit}", param_hint="--baseline") from None
        log = Console(stderr=True, highlight=False)
        runner = Runner(steps, contenders, sources.working_tree(), baseline, log)
        for turn in stack.enter_context(closing(runner.run())):
            results.merge(turn)
            if path:
                results.save(path)  # An interrupted run keeps what it has measured.
    return runner.failures
