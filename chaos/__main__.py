"""The command line."""

import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from chaos import checker, sabotage
from chaos.cluster import SERVERS, Cluster
from chaos.evidence import BURIED, Evidence, gather
from chaos.storm import Storm, calm

DATABASES = ["sqlite", *SERVERS]
BREACHES_SHOWN = 10


@click.command(context_settings={"show_default": True})
@click.option(
    "--database", "databases", type=click.Choice(DATABASES), multiple=True, default=DATABASES
)
@click.option("--jobs", type=click.IntRange(min=1), default=200_000, help="At least this many.")
@click.option("--faults", type=click.IntRange(min=1), default=200, help="At least this many.")
@click.option("--seed", default=1, help="Fixes the work and the faults, but not their timing.")
@click.option(
    "--break", "part", type=click.Choice(list(sabotage.PARTS)), help="Break it on purpose."
)
def main(databases: list[str], jobs: int, faults: int, seed: int, part: str | None) -> None:
    """Run mixed work under faults on throwaway databases, and check that every promise held."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, leaving nothing running
    passed = [_run(database, jobs, faults, seed, part or "") for database in databases]
    sys.exit(not all(passed))


def _run(database: str, jobs: int, faults: int, seed: int, broken_part: str) -> bool:
    folder, started = Path(tempfile.mkdtemp(prefix="queuety-chaos-")), time.monotonic()
    click.echo(f"{database}: running, with its logs in {folder}")
    with Cluster(database, folder, broken_part) as cluster:
        Storm(cluster, seed, jobs, faults).rage()
        calm(cluster)
        evidence = gather(cluster.log, cluster.url, cluster.leftover_processes())
    _sum_up(evidence, time.monotonic() - started)
    broken = checker.check(evidence)
    for promise, breaches in broken.items():
        click.echo(f"  BROKEN {len(breaches):,} times: {promise}")
        click.echo("\n".join(f"    {breach}" for breach in breaches[:BREACHES_SHOWN]))
    if not broken:
        click.echo(f"  all {len(checker.PROMISES)} promises held")
        shutil.rmtree(folder)
    return not broken


def _sum_up(evidence: Evidence, seconds: float) -> None:
    acknowledged = sum(evidence.offered[unit] for unit in evidence.acknowledged)
    buried = sum(row.state == BURIED for rows in evidence.rows.values() for row in rows)
    counted = [sum(not run.has_failed for run in runs) for runs in evidence.runs.values()]
    click.echo(
        f"  {acknowledged:,} jobs acknowledged, {len(evidence.blows)} faults, {seconds:.0f} s; "
        f"{sum(count > 1 for count in counted):,} jobs were repeated and {buried:,} buried"
    )
    unrun = evidence.hooks_lost_at.keys() - evidence.hooks
    click.echo(f"  {len(evidence.hooks):,} hooks ran, and {len(unrun)} were lost to crashes first")
    for name, count in Counter(blow.name for blow in evidence.blows).most_common():
        click.echo(f"  {count:6} {name}")


main()
