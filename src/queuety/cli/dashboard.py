"""`queuety dashboard`."""

from __future__ import annotations

import ipaddress
import signal
import socket
from contextlib import suppress
from functools import partial

import click

from queuety import Queuety
from queuety.cli.output import say
from queuety.cli.target import pass_app
from queuety.dashboard import create_app
from queuety.support.extras import require

PASSWORD_VARIABLE = "QUEUETY_DASHBOARD_PASSWORD"


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option(
    "--port",
    default=8765,
    type=click.IntRange(0, 65535),
    show_default=True,
    help="0 takes any that is free.",
)
@click.option(
    "--password",
    envvar=PASSWORD_VARIABLE,
    help=f"Needed for any address but loopback.  [default: ${PASSWORD_VARIABLE}]",
)
@click.option(
    "--allowed-host",
    "allowed_hosts",
    metavar="NAME",
    multiple=True,
    help="A name that browsers reach it by, besides localhost. May be repeated.",
)
@click.option(
    "--root-path",
    default="",
    metavar="PATH",
    help="The prefix that a proxy strips, such as /queue.",
)
@click.option("--read-only", is_flag=True, help="Show everything, and change nothing.")
@pass_app
def dashboard(
    app: Queuety,
    host: str,
    port: int,
    password: str | None,
    allowed_hosts: tuple[str, ...],
    root_path: str,
    read_only: bool,
) -> None:
    """Serve the web dashboard."""
    uvicorn = require("uvicorn", "dashboard")
    require("starlette", "dashboard")
    from queuety.dashboard.password import check_password

    host, password = host.strip().strip("[]"), (password or "").strip()
    site = create_app(
        app,
        authorize=partial(check_password, password) if password else lambda request: True,
        read_only=read_only,
        allowed_hosts=[host, *allowed_hosts],
    )
    with _listen(host, port, is_protected=bool(password)) as listener, suppress(KeyboardInterrupt):
        # Uvicorn raises the signal again once it has shut down. Either one is a clean exit.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        shown = f"[{host}]" if ":" in host else host
        say(f"The dashboard is at http://{shown}:{listener.getsockname()[1]}/")
        root = f"/{root_path.strip().strip('/')}".rstrip("/")
        config = uvicorn.Config(site, log_level="warning", server_header=False, root_path=root)
        uvicorn.Server(config).run([listener])


def _listen(host: str, port: int, *, is_protected: bool) -> socket.socket:
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if not (is_protected or ipaddress.ip_address(address[0]).is_loopback):
            raise click.UsageError(
                f"other machines can reach {host}, so the dashboard needs a password: "
                f"set {PASSWORD_VARIABLE}"
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        raise click.ClickException(f"cannot listen on {host!r}, port {port}: {error}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
