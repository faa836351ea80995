"""The web dashboard, as an ASGI app. It needs the `dashboard` extra."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from queuety import ConfigurationError, Queuety
from queuety.support.extras import require

if TYPE_CHECKING:
    from starlette.types import ASGIApp

    from queuety.dashboard.guard import Authorize

__all__ = ["create_app"]


def create_app(
    app: Queuety,
    *,
    authorize: Authorize | None = None,
    read_only: bool = False,
    allowed_hosts: Iterable[str] = (),
) -> ASGIApp:
    """The dashboard of `app`, to serve or to mount under any path.

    `authorize(request)`, sync or async, sees every request. It returns True to let it in, or a
    response to send instead. `allowed_hosts` are the names it is served under, besides localhost.
    """
    if not callable(authorize):
        raise ConfigurationError(
            "the dashboard shows payloads and can delete jobs, so say who may use it: "
            "create_app(app, authorize=lambda request: ...)"
        )
    for module in ("starlette", "jinja2"):
        require(module, "dashboard")
    from queuety.dashboard.guard import GatedMiddleware
    from queuety.dashboard.routes import create_site

    hosts = [allowed_hosts] if isinstance(allowed_hosts, str) else allowed_hosts
    return GatedMiddleware(create_site(), app, authorize, hosts, read_only=read_only)
