"""Which view answers which path."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from queuety import QueuetyError
from queuety.dashboard.once import Action, act_once
from queuety.dashboard.views import (
    bulk,
    jobs,
    limits,
    orchestration,
    problems,
    queues,
    workers,
    workflows,
)
from queuety.dashboard.visit import Visit

View = Callable[[Visit], Response]

_PAGES: dict[str, View] = {
    "/": queues.overview,
    "/jobs": jobs.listing,
    "/confirm": bulk.confirm,
    "/jobs/{id}": jobs.detail,
    "/find": jobs.find,
    "/buried": jobs.buried,
    "/metrics": queues.metrics,
    "/workers": workers.listing,
    "/limits": limits.listing,
    "/fairness": limits.fairness,
    "/schedules": orchestration.schedules,
    "/batches": orchestration.batches,
    "/batches/{id}": orchestration.batch,
    "/workflows": workflows.listing,
    "/workflows/{id}": workflows.detail,
}
_ACTIONS: dict[str, Action] = {
    "/bulk": bulk.act,
    "/limits/release": limits.release,
    "/queues/pause": queues.pause,
    "/queues/resume": queues.resume,
    "/jobs/{id}/retry": jobs.retry,
    "/jobs/{id}/run-now": jobs.run_now,
    "/jobs/{id}/cancel": jobs.cancel,
    "/jobs/{id}/delete": jobs.delete,
    "/buried/retry": jobs.retry_group,
    "/buried/delete": jobs.delete_group,
    "/schedules/run": orchestration.run_schedule,
    "/schedules/pause": orchestration.pause_schedule,
    "/schedules/resume": orchestration.resume_schedule,
    "/batches/{id}/cancel": orchestration.cancel_batch,
    "/workflows/{id}/signal": workflows.signal,
    "/workflows/{id}/pause": workflows.pause,
    "/workflows/{id}/resume": workflows.resume,
    "/workflows/{id}/retry": workflows.retry,
    "/workflows/{id}/fork": workflows.fork,
    "/workflows/{id}/cancel": workflows.cancel,
}


def create_site() -> Starlette:
    routes = [
        *(_route("GET", path, view) for path, view in _PAGES.items()),
        *(_route("POST", path, partial(act_once, action)) for path, action in _ACTIONS.items()),
        Mount("/static", StaticFiles(directory=Path(__file__).with_name("static"))),
    ]
    return Starlette(
        routes=routes,
        exception_handlers={HTTPException: problems.explain, QueuetyError: problems.explain},
    )


def _route(method: str, path: str, view: View) -> BaseRoute:
    return Route(path, lambda request: view(Visit.of(request)), methods=[method], name=path)
