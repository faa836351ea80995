"""A small HTTP server, on a thread, for metrics and probes."""

from __future__ import annotations

import logging
import socket
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from socketserver import ThreadingMixIn
from typing import Any
from wsgiref.simple_server import WSGIRequestHandler, WSGIServer
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from queuety.errors import ConfigurationError

NOTICE_STOP_WITHIN = 0.2

logger = logging.getLogger("queuety.worker")


@contextmanager
def serving(routes: Mapping[str, WSGIApplication], host: str, port: int) -> Iterator[None]:
    """Answer on each path of `routes` until the block ends."""

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if route := routes.get(environ["PATH_INFO"]):
            return route(environ, start_response)
        return _plain_text(start_response, "404 Not Found", f"try {' or '.join(routes)}")

    try:
        server = _Server(host, port)
    except (OSError, OverflowError, UnicodeError) as error:
        raise ConfigurationError(f"cannot serve metrics on {host}, port {port}: {error}") from None
    with server:
        server.set_app(respond)
        threading.Thread(
            target=server.serve_forever,
            args=[NOTICE_STOP_WITHIN],
            name="queuety-endpoints",
            daemon=True,
        ).start()
        try:
            place = f"[{host}]" if ":" in host else host
            logger.info("Metrics are at http://%s:%d/metrics", place, server.server_port)
            yield
        finally:
            server.shutdown()


def probe(passes: Callable[[], bool], failure: str = "") -> WSGIApplication:
    """A route that answers 200, or 503 and the text `failure`."""

    def respond(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if passes():
            return _plain_text(start_response, "200 OK", "ok")
        return _plain_text(start_response, "503 Service Unavailable", failure)

    return respond


def _plain_text(start_response: StartResponse, status: str, text: str) -> Iterable[bytes]:
    start_response(status, [("Content-Type", "text/plain; charset=utf-8")])
    return [f"{text}\n".encode()]


class _Server(ThreadingMixIn, WSGIServer):
    daemon_threads = True

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _QuietHandler)

    def handle_error(self, request: object, client_address: object) -> None:
        logger.debug("A request for metrics broke off", exc_info=True)


class _QuietHandler(WSGIRequestHandler):
    timeout = 30

    def log_message(self, format: str, *args: Any) -> None:
        return None
