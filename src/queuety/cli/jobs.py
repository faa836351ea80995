"""Commands that act on jobs by id. Given several, each stops at the first that it cannot do."""

from __future__ import annotations

import logging

import click

from queuety import JobStateError, JobStatus, Queuety
from queuety.cli.output import say
from queuety.cli.target import pass_app

_ids = click.argument("ids", metavar="ID...", type=int, nargs=-1, required=True)


@click.command()
@_ids
@pass_app
def retry(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Take a buried or cancelled job back to pending.

    It keeps its count of attempts, so a buried job gets one more run.
    """
    for job_id in ids:
        app.retry(job_id)
        say(f"Job {job_id} is pending.")


@click.command()
@_ids
@pass_app
def cancel(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Cancel a job, stopping it if it is running.

    Jobs that wait for it are cancelled too.
    """
    for job_id in ids:
        if not app.cancel(job_id) and app.job(job_id).status == JobStatus.COMPLETED:
            raise JobStateError(f"job {job_id} is completed: it is too late to cancel it")
        _say_outcome(app, job_id, JobStatus.CANCELLED)


@click.command()
@_ids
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
@_ids
@pass_app
def delete(app: Queuety, /, ids: tuple[int, ...]) -> None:
    """Delete a job for good.

    Jobs that still wait for it are cancelled. A running job must be cancelled first.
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
