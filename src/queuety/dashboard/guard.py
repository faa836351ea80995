"""What every request must pass before a view sees it, and the headers on every response."""

from __future__ import annotations

import inspect
import ipaddress
import secrets
from collections.abc import Awaitable, Callable, Iterable
from fnmatch import fnmatchcase
from typing import TypeAlias
from urllib.parse import parse_qsl, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from queuety import Queuety
from queuety.dashboard.exact_counts import ExactCounts
from queuety.dashboard.views.problems import explain
from queuety.dashboard.visit import Visit

Authorize: TypeAlias = Callable[[Request], bool | Response | Awaitable[bool | Response]]

LARGEST_FORM = 1024 * 1024
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class GatedMiddleware:
    def __init__(
        self,
        site: ASGIApp,
        app: Queuety,
        authorize: Authorize,
        hosts: Iterable[str],
        *,
        read_only: bool,
    ) -> None:
        self._site = site
        self._app = app
        self._authorize = authorize
        self._hosts = ["localhost", *(_host_name(host.strip()) for host in hosts)]
        self._read_only = read_only
        self._exact_counts = ExactCounts(app)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._site(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                headers["Cache-Control"] = "private, no-cache" if "etag" in headers else "no-store"
            await send(message)

        visit = Visit(Request(scope, receive), self._app, self._exact_counts, self._read_only)
        scope["queuety.visit"] = visit
        answer = await self._refusal(visit) or self._site
        return await answer(scope, receive, send_with_headers)

    async def _refusal(self, visit: Visit) -> Response | None:
        host = _host_name(visit.request.headers.get("host", ""))
        if not self._is_our_name(host):
            advice = "add it to allowed_hosts, or give it as --allowed-host"
            return PlainTextResponse(f"The dashboard is not served as {host!r}: {advice}.", 400)
        verdict = await self._verdict(visit.request)
        if isinstance(verdict, Response):
            return verdict
        if verdict is not True:  # not merely truthy: that may be another framework's refusal
            return PlainTextResponse("You are not allowed to use this dashboard.", 403)
        if visit.request.method not in ("GET", "HEAD"):
            try:
                await self._check_change(visit)
            except HTTPException as error:
                return explain(visit.request, error)
        elif not (visit.read_only or visit.here.startswith("/static/")):
            visit.read_only = not await self._may_change(visit.request)
        return None

    async def _verdict(self, request: Request) -> object:
        verdict: object = await run_in_threadpool(self._authorize, request)
        return await verdict if inspect.isawaitable(verdict) else verdict

    async def _may_change(self, request: Request) -> bool:
        """Whether this user would be let in with a POST. If not, the page has no buttons."""
        try:
            return await self._verdict(Request({**request.scope, "method": "POST"})) is True
        except Exception:  # some frameworks refuse by raising
            return False

    def _is_our_name(self, host: str) -> bool:
        """An attacker can point a name of theirs at our address, but cannot own an address."""
        try:
            ipaddress.ip_address(host)
        except ValueError:
            return bool(host) and any(fnmatchcase(host, pattern) for pattern in self._hosts)
        return True

    async def _check_change(self, visit: Visit) -> None:
        if self._read_only:
            raise HTTPException(403, "this dashboard is read-only")
        if _is_from_elsewhere(visit.request):
            raise HTTPException(403, "changes are taken only from the dashboard's own pages")
        visit.form = await _read_form(visit.request)
        if not secrets.compare_digest(visit.form.get("token", "").encode(), visit.token.encode()):
            raise HTTPException(403, "the form has expired: go back, reload the page and try again")


def _host_name(host: str) -> str:
    try:
        return (urlsplit(host if "://" in host else f"//{host}").hostname or "").rstrip(".")
    except ValueError:
        return ""


def _is_from_elsewhere(request: Request) -> bool:
    """The token is not enough, since another port of the same host can set its cookie."""
    if site := request.headers.get("sec-fetch-site"):
        return site != "same-origin"
    origin = request.headers.get("origin")
    return origin is not None and origin.partition("://")[2] != request.headers["host"]


async def _read_form(request: Request) -> dict[str, str]:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > LARGEST_FORM:
            raise HTTPException(413, f"a form may be at most {LARGEST_FORM:,} bytes")
    return dict(parse_qsl(body.decode(errors="replace")))
