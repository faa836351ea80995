"""The command line."""

import shutil
import signal
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import click

from chaos import checker, guarantees, sabotage
from chaos.cluster import SERVERS, Cluster, Conditions
from chaos.evidence import BURIED, Evidence
from chaos.gathering import gather
from chaos.storm import Storm, calm
from chaos.upgrade import Upgrade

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
@click.option("--far", is_flag=True, help="Add 1 ms to each round trip, and 2 ms to each sync.")
@click.option("--failover", is_flag=True, help="Keep failing over to a standby. PostgreSQL only.")
@click.option("--upgrade", is_flag=True, help="Begin on 0.1.0, migrate, and replace half of it.")
def main(
    databases: list[str], jobs: int, faults: int, seed: int, part: str | None, **flags: bool
) -> None:
    """Run mixed work under faults on throwaway databases, and check that every promise held."""
    conditions = Conditions(**flags)
    if conditions.failover:
        if "postgresql" not in databases:
            raise click.UsageError("--failover needs --database postgresql")
        databases = ["postgresql"]
    if conditions.upgrade:
        click.get_current_context().with_resource(guarantees.only(guarantees.FIRST_RELEASE))
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # unwind, leaving nothing running
    passed = [_run(database, jobs, faults, seed, part or "", conditions) for database in databases]
    sys.exit(not all(passed))


def _run(
    database: str, jobs: int, faults: int, seed: int, broken_part: str, conditions: Conditions
) -> bool:
    folder, started = Path(tempfile.mkdtemp(prefix="queuety-chaos-")), time.monotonic()
    click.echo(f"{database}: running, with its logs in {folder}")
    with Cluster(database, folder, broken_part, conditions) as cluster:
        (Upgrade if conditions.upgrade else Storm)(cluster, seed, jobs, faults).rage()
        calm(cluster)
        evidence = gather(cluster.log, cluster.url, cluster.leftover_processes())
    _sum_up(evidence, time.monotonic() - started)
    if old := {pid for worker in cluster.workers for pid in worker.old_pids}:
        by_old = Counter(run.worker in old for runs in evidence.runs.values() for run in runs)
        click.echo(f"  workers of 0.1.0 made {by_old[True]:,} runs, and new ones {by_old[False]:,}")
    broken = checker.check(evidence)
    for promise, breaches in broken.items():
        click.echo(f"  BROKEN {len(breaches):,} times: {promise}")
        click.echo("\n".join(f"    {breach}" for breach in breaches[:BREACHES_SHOWN]))
    if not broken:
        click.echo(f"  all {len(checker.rules())} promises held")
        shutil.rmtree(folder)
    return not broken


def _sum_up(evidence: Evidence, seconds: float) -> None:
    buried = sum(row.state == BURIED for rows in evidence.rows.values() for row in rows)
    counted = [
        sum(not (run.has_failed or run.has_deferred) for run in runs)
        for runs in evidence.runs.values()
    ]
    repeated = sum(count > 1 for count in counted)
    click.echo(
        f"  {evidence.job_count:,} jobs acknowledged, {len(evidence.blows)} faults, "
        f"{seconds:.0f} s; {repeated:,} jobs were repeated and {buried:,} buried"
    )
    last_fault = max((blow.start for blow in evidence.blows), default=0)
    early = sum(runs[0].start < last_fault for runs in evidence.runs.values() if runs)
    click.echo(f"  {early:,} jobs had started before the last fault")
    unrun = evidence.hooks_lost_at.keys() - evidence.hooks
    click.echo(f"  {len(evidence.hooks):,} hooks ran, and {len(unrun)} were lost to crashes first")
    for name, count in Counter(blow.name for blow in evidence.blows).most_common():
        click.echo(f"  {count:6} {name}")


main()
