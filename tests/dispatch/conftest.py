import pytest

from harness.proxy import Proxy
from queuety import Queuety


@pytest.fixture
def proxy(app, database_url):
    with Proxy(database_url) as running:
        yield running


@pytest.fixture
def remote(proxy):
    """An app that is connected through the proxy, which has counted nothing yet."""
    with Queuety(proxy.url) as app:
        app.migrate()
        app.stats()
        proxy.round_trips = proxy.commits = 0
        yield app
