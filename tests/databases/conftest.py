import socket

import pytest

from harness.proxy import Proxy
from harness.servers import MySQL, Postgres


@pytest.fixture
def proxy(database_url):
    with Proxy(database_url) as running:
        yield running


@pytest.fixture
def dead_address():
    """A port of our own on which nothing listens."""
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{bound.getsockname()[1]}"


@pytest.fixture
def own_server(database_kind, unavailable):
    """A server that the test may stop or reconfigure."""
    kind = {"postgresql": Postgres, "mysql": MySQL}[database_kind]
    if not kind.available():
        unavailable(f"this test starts a {database_kind} server of its own: install one")
    with kind(durable=True) as server:
        yield server
