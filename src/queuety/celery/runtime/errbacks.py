"""What an errback is told of the task that failed."""

from __future__ import annotations

from inspect import Parameter
from typing import TYPE_CHECKING, Any

from queuety import current_job
from queuety.celery.runtime import lookup
from queuety.celery.runtime.current import Context

if TYPE_CHECKING:
    from queuety.celery.app.task import Task


def arguments(errback: Task, request: Context, error: object, traceback: str | None) -> list[Any]:
    """As in Celery, one that is bound or takes a single argument gets only the task's id."""
    kinds = [each.kind for each in errback._parameters().parameters.values()]
    positional = sum(kind <= Parameter.POSITIONAL_OR_KEYWORD for kind in kinds)
    takes_three = positional > 1 or Parameter.VAR_POSITIONAL in kinds
    return [request, error, traceback] if takes_three and not errback._is_bound else [request.id]


def arguments_from_database(errback: Task, failed_id: str) -> list[Any]:
    job = lookup.find_job(current_job().app, failed_id)
    if job is None:  # deleted meanwhile
        return arguments(errback, Context(id=failed_id), None, None)
    _, error, traceback = lookup.outcome_of(current_job().app, job)
    return arguments(errback, lookup.request_of(job.id, job.handler, job.payload), error, traceback)
