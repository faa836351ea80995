"""Commands that act on jobs. Given several ids, each stops at the first that it cannot do."""

from __future__ import annotations

import logging

import click

from queuety import JobStateError, JobStatus, Queuety
from queuety.cli.bulk import by_id_or_filter
from queuety.cli.output import say
from queuety.cli.target import pass_app


@click.command()
@by_id_or_filter("retry", "Retried")
def retry(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Take buried or cancelled jobs back to pending.

    Each keeps its count of attempts, so a buried job gets one more run. A filter, in place of ids,
    takes only buried jobs, unless --status says otherwise.
    """
    for job_id in ids:
        app.retry(job_id)
        say(f"Job {job_id} is pending.")


@click.command()
@by_id_or_filter("cancel", "Cancelled")
def cancel(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Cancel jobs, stopping those that are running.

    Give ids, or a filter in their place. Jobs that wait for them are cancelled too.
    """
    for job_id in ids:
        if not app.cancel(job_id) and app.job(job_id).status == JobStatus.COMPLETED:
            raise JobStateError(f"job {job_id} is completed: it is too late to cancel it")
        _say_outcome(app, job_id, JobStatus.CANCELLED)


@click.command()
@click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)
@pass_app
def bury(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Give up on a job, keeping it for a later retry.

    A running job is stopped. A worker then runs its failure hooks.
    """
    logging.getLogger("queuety").addHandler(logging.NullHandler())  # or it would be said twice
    for job_id in ids:
        app.bury(job_id)
        _say_outcome(app, job_id, JobStatus.BURIED)


@click.command()
@by_id_or_filter("delete", "Deleted")
def delete(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Delete jobs for good.

    Give ids, or a filter in their place. Jobs that still wait for them are cancelled. A running job
    must be cancelled first.
    """
    for job_id in ids:
        app.delete(job_id)
        say(f"Job {job_id} is deleted.")


def _say_outcome(app: Queuety, job_id: int, wanted: JobStatus) -> None:
    status = app.job(job_id).status
    if status == JobStatus.PROCESSING:
        say(f"Job {job_id} is running, and will be {wanted} once its worker has stopped it.")
    else:
        say(f"Job {job_id} is {status}.")
