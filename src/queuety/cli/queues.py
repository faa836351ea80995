"""Commands that act on whole queues."""

from __future__ import annotations

import click

from queuety import JobStatus, Queuety
from queuety.cli.output import say
from queuety.cli.progress import progress_bar
from queuety.cli.target import Target, pass_app, pass_target
from queuety.cli.text import counted
from queuety.support import checks


@click.command()
@click.argument("queue")
@pass_target
def pause(target: Target, /, queue: str) -> None:
    """Stop workers taking jobs from a queue.

    Running jobs finish, and new ones can still be dispatched.
    """
    app = target.open(writes=True)
    app.pause(queue)
    # The count shows up a misspelt name, which is a queue like any other.
    say(f"Paused {queue}, with {counted(app.stats(queue)[JobStatus.PENDING], 'job')} pending.")


@click.command()
@click.argument("queue")
@pass_app
def resume(app: Queuety, /, queue: str) -> None:
    """Let workers take jobs from a paused queue."""
    paused = [found.name for found in app.queues() if found.paused]
    app.resume(queue)
    if queue in paused:
        say(f"Resumed {queue}.")
    else:
        say(f"{queue} was not paused. Paused queues: {', '.join(paused) or 'none'}.")


@click.command()
@click.option("--queue", metavar="NAME", help="Only this queue.  [default: all]")
@pass_app
def retry_buried(app: Queuety, /, queue: str | None) -> None:
    """Give every buried job one more run.

    A unique job whose twin is unfinished stays buried, as does a debounced one with a successor.
    """
    with progress_bar("Retrying", app.stats(queue)[JobStatus.BURIED]) as show:
        retried = app.retry_buried(queue, on_progress=show)
    say(f"Retried {counted(retried, 'buried job')}.")


@click.command()
@pass_app
def recover(app: Queuety, /) -> None:
    """Free the jobs of workers that have gone silent.

    Running workers do this by themselves, after stale_timeout. A live worker's jobs are left alone.
    """
    say(f"Recovered {counted(app.recover(), 'job')}.")


@click.command()
@click.option(
    "--older-than",
    type=float,
    metavar="DAYS",
    help="How long ago they must have finished; 0 for all.  [default: retention_days]",
)
@pass_app
def purge(app: Queuety, /, older_than: float | None) -> None:
    """Delete old completed and cancelled jobs.

    A job with keep_for goes by that instead, and a buried one by buried_retention_days.
    """
    days = None if older_than is None else checks.days("--older-than", older_than)
    with progress_bar("Purging") as show:
        purged = app.purge(days, on_progress=show)
    say(f"Purged {counted(purged, 'job')}.")
