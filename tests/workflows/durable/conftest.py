import pytest

from queuety import durable
from queuety.workflows.durable.replay import cache
from tests.workflows.durable import steps


@pytest.fixture(autouse=True)
def _fresh_durable_steps():
    steps.ran.clear()
    steps.broken.clear()


@pytest.fixture(params=["cached", "replayed"])
def _both_ways(request, monkeypatch):
    """Once with parked functions kept, and once with every turn replayed from the top."""
    if request.param == "replayed":
        monkeypatch.setattr(cache.replays, "put", lambda turn, replay: replay.tasks.close())


@pytest.fixture
def deploy():
    """Makes a function the code behind the name "flow", as a deploy would."""
    return lambda function, **options: durable(function, name="flow", **options)


@pytest.fixture
def start(app, deploy):
    """Deploys a function, dispatches it, flushes, and gives the run's handle."""

    def start(function, *args, **options):
        handle = deploy(function, **options).dispatch(*args)
        app.flush()
        return handle

    return start
