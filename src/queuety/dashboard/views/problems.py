"""The page that says what went wrong."""

from __future__ import annotations

from http import HTTPStatus

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from queuety import DatabaseError
from queuety.dashboard.visit import Visit

_TITLES = {
    400: "That does not look right",
    403: "Not allowed",
    404: "Not found",
    409: "Nothing was changed",
    503: "The database is unavailable",
}


def explain(request: Request, error: Exception) -> Response:
    status = _status_of(error)
    message = error.detail if isinstance(error, HTTPException) else str(error)
    if message == "Not Found":
        message = "there is no such page"
    title = _TITLES.get(status, HTTPStatus(status).phrase)
    return Visit.of(request).show("problem", status, title=title, message=message, code=status)


def _status_of(error: Exception) -> int:
    match error:
        case HTTPException():
            return error.status_code
        case DatabaseError():
            return 503
        case LookupError():
            return 404
        case ValueError():
            return 400
    return 409
