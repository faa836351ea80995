"""Streams cost a fixed number of round trips, and a lost commit neither drops nor repeats items."""

import pytest

from queuety import DatabaseUnavailable, Queuety
from queuety.store.streams import reading
from queuety.worker.pool.emitter import Emitter
from queuety.worker.supervisor.emissions import write_items
from tests.databases.test_round_trips import Worker

pytestmark = pytest.mark.databases("postgresql", "mysql")


@pytest.fixture
def worker(proxy):
    with Queuety(proxy.url) as app:
        app.register("job", len)
        yield Worker(app, proxy)


def start(worker, count):
    worker.dispatch(count)
    worker.cycle(count)
    return [Emitter(job) for job in worker.running]


@pytest.mark.parametrize("size", [2, 40])
def test_writing_and_reading_take_two_round_trips_each_for_any_number(worker, proxy, size):
    emitters = start(worker, size)
    sources = [worker.store.read(reading.source_of_job, each.job.id) for each in emitters]

    for after in (0, 2):
        proxy.round_trips = proxy.commits = 0
        write_items(worker.app._core, {each: ["1", "2"] for each in emitters})
        assert (proxy.round_trips, proxy.commits) == (2, 1)
        found = worker.store.read(reading.look, [(source, after) for source in sources])
        assert (proxy.round_trips, [len(each.pages) for each in found]) == (4, [1] * size)

    worker.store.read(reading.look, [(source, 4) for source in sources])
    assert proxy.round_trips == 5


@pytest.mark.parametrize("delivered", [True, False])
def test_items_are_written_once_when_the_commit_is_in_doubt(worker, proxy, delivered):
    [emitter], core = start(worker, 1), worker.app._core
    write_items(core, {emitter: ["1"]})
    pending, cut = {emitter: ["2", "3"]}, proxy.cut_at_commit(delivered)
    with pytest.raises(DatabaseUnavailable):
        write_items(core, pending)
    write_items(core, pending)
    write_items(core, {emitter: ["4"]})
    worker.complete_and_claim(1)

    items = worker.app.get_handle(emitter.job.id).stream(timeout=10)
    assert cut.is_set()
    assert [(item.id, item.attempt, item.data) for item in items] == [
        (n, 1, n) for n in (1, 2, 3, 4)
    ]
