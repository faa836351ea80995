"""One request: what it asks for, checked, and the ways to answer it."""

from __future__ import annotations

import re
import reprlib
import secrets
from dataclasses import dataclass, field
from urllib.parse import quote, unquote, urlencode

from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from queuety import Queuety
from queuety.dashboard import wording

TOKEN_COOKIE = "queuety_csrf"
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


@dataclass
class Visit:
    request: Request
    app: Queuety
    read_only: bool
    form: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.root = quote(self.request.scope.get("root_path", "")).rstrip("/")
        token = self.request.cookies.get(TOKEN_COOKIE, "")
        self.token = token if re.fullmatch("[0-9a-f]{32}", token) else secrets.token_hex(16)

    @staticmethod
    def of(request: Request) -> Visit:
        visit: Visit = request.scope["queuety.visit"]
        return visit

    @property
    def id(self) -> int:
        return parse_id(self.request.path_params["id"])

    def query(self, name: str) -> str | None:
        return self.request.query_params.get(name, "").strip() or None

    def query_id(self, name: str) -> int | None:
        return None if (text := self.query(name)) is None else parse_id(text)

    def posted(self, name: str) -> str:
        if not self.form.get(name):
            raise HTTPException(400, f"the form has no {name}")
        return self.form[name]

    def url(self, path: str, **query: object) -> str:
        given = urlencode({name: value for name, value in query.items() if value is not None})
        return f"{self.root}{path}?{given}" if given else f"{self.root}{path}"

    def show(self, template: str, status_code: int = 200, /, **values: object) -> Response:
        notice = unquote(self.request.cookies.get(_NOTICE_COOKIE, ""))
        page = _templates.get_template(f"{template}.html").render(
            visit=self, url=self.url, notice=notice, **values
        )
        response = HTMLResponse(page.encode(errors="backslashreplace"), status_code)
        self._set_cookie(response, TOKEN_COOKIE, self.token)
        if notice:
            self._set_cookie(response, _NOTICE_COOKIE, "", max_age=0)
        return response

    def redirect(self, path: str, notice: str | None = None) -> Response:
        response = RedirectResponse(self.url(path), 303)
        if notice:
            text = quote(notice[:_LONGEST_NOTICE], safe="")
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
