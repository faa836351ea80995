"""One request: what it asks for, checked, and the ways to answer it."""

from __future__ import annotations

import re
import reprlib
import secrets
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from time import monotonic
from typing import NamedTuple
from urllib.parse import quote, unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from queuety import Queuety
from queuety.dashboard import wording
from queuety.dashboard.exact_counts import ExactCounts

TOKEN_COOKIE = "queuety_csrf"
REFRESH_HEADER = "queuety-refresh"
# Typed filters lose the spaces at their ends, so a link quotes a name that really has some.
EXACT_FILTERS = frozenset({"handler", "limit_key", "fair_key", "sequence_key"})
_NOTICE_COOKIE = "queuety_notice"
_LONGEST_NOTICE = 300  # so that it fits a cookie, however it is encoded

_templates = Environment(
    loader=PackageLoader("queuety.dashboard"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters.update(wording.FILTERS)


class Done(NamedTuple):
    """Where a browser is sent on to, and what it is told there."""

    path: str
    notice: str = ""
    tone: str = "good"


@dataclass
class Visit:
    request: Request
    app: Queuety
    exact_counts: ExactCounts
    read_only: bool
    form: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.root = quote(self.request.scope.get("root_path", "")).rstrip("/")
        token = self.request.cookies.get(TOKEN_COOKIE, "")
        self.token = token if re.fullmatch("[0-9a-f]{32}", token) else secrets.token_hex(16)
        self.once = secrets.token_hex(16)  # tells this page's forms from those of any other
        self.began = monotonic()

    @staticmethod
    def of(request: Request) -> Visit:
        visit: Visit = request.scope["queuety.visit"]
        return visit

    @property
    def id(self) -> int:
        return parse_id(self.request.path_params["id"])

    @cached_property
    def now(self) -> datetime:
        return self.app.now()

    @property
    def here(self) -> str:
        """This page's address, below the dashboard's root."""
        path, query = self.request.scope["path"], self.request.url.query
        return quote(path.removeprefix(unquote(self.root))) + (f"?{query}" if query else "")

    def back(self, default: str) -> str:
        """The page that a form was on, if it says so and that is one of ours."""
        given = self.form.get("back") or self.query("back") or ""
        return given if re.fullmatch(r"/([a-z]+(/\d+)?)?(\?[!-~]*)?", given) else default

    def query(self, name: str) -> str | None:
        return self.request.query_params.get(name, "").strip() or None

    def query_id(self, name: str) -> int | None:
        return None if (text := self.query(name)) is None else parse_id(text)

    def posted(self, name: str) -> str:
        if not self.form.get(name):
            raise HTTPException(400, f"the form has no {name}")
        return self.form[name]

    def path(self, path: str, /, **query: object) -> str:
        for name in query.keys() & EXACT_FILTERS:
            if isinstance(text := query[name], str) and text != text.strip():
                query[name] = f'"{text}"'
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{path}?{given}" if given else path

    def url(self, path: str, /, **query: object) -> str:
        return self.root + self.path(path, **query)

    def show(self, template: str, status_code: int = 200, /, **values: object) -> Response:
        # A refresh must leave the notice for the page that it is meant for.
        is_refresh = REFRESH_HEADER in self.request.headers
        stored = "" if is_refresh else unquote(self.request.cookies.get(_NOTICE_COOKIE, ""))
        tone, _, notice = stored.partition(":")
        page = _templates.get_template(f"{template}.html").render(
            visit=self, url=self.url, notice=notice, tone=tone, **values
        )
        response = HTMLResponse(page.encode(errors="backslashreplace"), status_code)
        response.headers["Server-Timing"] = f"page;dur={(monotonic() - self.began) * 1000:.0f}"
        self._set_cookie(response, TOKEN_COOKIE, self.token)
        if stored:
            self._set_cookie(response, _NOTICE_COOKIE, "", max_age=0)
        return response

    def answer(self, done: Done | Response) -> Response:
        if isinstance(done, Response):
            return done
        response = RedirectResponse(self.root + done.path, 303)
        if done.notice:
            text = quote(f"{done.tone}:{done.notice[:_LONGEST_NOTICE]}", safe="")
            self._set_cookie(response, _NOTICE_COOKIE, text, max_age=30)
        return response

    def _set_cookie(
        self, response: Response, name: str, value: str, max_age: int | None = None
    ) -> None:
        is_secure = self.request.scope["scheme"] == "https"
        response.set_cookie(
            name, value, max_age, path=self.root or "/", secure=is_secure, httponly=True
        )


def parse_id(text: str) -> int:
    if not re.fullmatch("[0-9]{1,18}", text):
        raise HTTPException(400, f"an id is a whole number, not {reprlib.repr(text)}")
    return int(text)
