"""The one password of `queuety dashboard`, asked for by the browser itself."""

from __future__ import annotations

import base64
import secrets

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

_CHALLENGE = {"WWW-Authenticate": 'Basic realm="Queuety", charset="UTF-8"'}


def check_password(password: str, request: Request) -> bool | Response:
    if secrets.compare_digest(_password_in(request), password.encode(errors="surrogateescape")):
        return True
    return PlainTextResponse("Give the dashboard's password, with any user name.", 401, _CHALLENGE)


def _password_in(request: Request) -> bytes:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    try:
        return base64.b64decode(encoded).partition(b":")[2] if scheme.lower() == "basic" else b""
    except ValueError:
        return b""
