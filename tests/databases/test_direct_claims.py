"""On PostgreSQL, a run of simple jobs is completed and claimed in one round trip."""

from unittest.mock import Mock

import pytest

from queuety import Queuety
from queuety.store.cluster import workers
from queuety.store.jobs.claim import Capacity
from queuety.worker.options import WorkOptions
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.supervisor import looks
from queuety.worker.supervisor.database_loop import DatabaseLoop
from queuety.worker.supervisor.direct_claims import CLAIMS_BEFORE_TRYING
from queuety.worker.supervisor.requests import Request
from tests.proof.actors import completion_of

pytestmark = pytest.mark.databases("postgresql")

WORKER, SLOTS = 1, 2


class Worker:
    """A database loop, whose jobs end whenever the test asks for the next cycle."""

    def __init__(self, app, proxy):
        self.app, self.proxy, self.running = app, proxy, []
        app._core.store.write(workers.register, WORKER, ["default"], 1, SLOTS)
        self._inbox = Mock()
        outage = Mock(pause_after=Mock(return_value=0))
        self._loop = DatabaseLoop(app._core, WorkOptions(), self._inbox, outage, None)

    def cycle(self, held=None):
        """Gives the ids of the jobs that it has claimed."""
        writes = PendingWrites(list(map(completion_of, self.running)))
        self._loop.requests.put(Request(WORKER, writes, Capacity(SLOTS, SLOTS), held, False))
        self._loop.requests.put(None)
        self.proxy.round_trips = self.proxy.commits = 0
        self._loop.run()
        self.cost = self.proxy.round_trips, self.proxy.commits
        self.reply = self._inbox.post.call_args.args[0]
        self.running = claimed.assignments if (claimed := self.reply.written.claimed) else []
        return [job.id for job in self.running]

    def dispatch(self, count=SLOTS, **options):
        return [self.app.dispatch("job", max_attempts=1, **options).id for _ in range(count)]

    def warm_up(self, **options):
        for _ in range(CLAIMS_BEFORE_TRYING + 2):
            assert self.dispatch(**options) == self.cycle()


@pytest.fixture
def worker(proxy, monkeypatch):
    monkeypatch.setattr(looks, "LOOK_LASTS", 3600)  # so that only the claim can notice a change
    with Queuety(proxy.url) as app:
        app.register("job", len)
        worker = Worker(app, proxy)
        worker.warm_up()
        yield worker


@pytest.mark.parametrize("options", [{}, {"timeout": 5, "tags": {"shop": "acme"}}])
def test_it_takes_one_round_trip(worker, options):
    worker.warm_up(**options)
    ended, waiting = worker.running, worker.dispatch(SLOTS + 1, **options)

    assert worker.cycle() == waiting[:SLOTS]

    assert worker.cost == (1, 1)
    assert [job.timeout for job in worker.running] == [options.get("timeout")] * SLOTS
    records = [worker.app.job(job_id) for job_id in (*(job.id for job in ended), *waiting)]
    assert [(each.status, each.attempts) for each in records] == [
        *[("completed", 1)] * SLOTS,
        *[("processing", 1)] * SLOTS,
        ("pending", 0),
    ]


def test_an_urgent_job_goes_first(worker):
    usual, urgent = worker.dispatch(), worker.dispatch(1, priority="urgent")

    assert worker.cycle() == [*urgent, usual[0]]
    assert worker.cost == (1, 1)


def test_an_empty_queue_costs_no_second_claim(worker):
    assert worker.cycle() == []

    assert worker.cost == (1, 1)
    assert worker.app.stats()["processing"] == 0


def test_a_pause_is_obeyed(worker):
    worker.dispatch()
    worker.app.pause("default")

    assert worker.cycle() == []
    assert worker.app.stats()["processing"] == 0


def test_a_limit_is_obeyed(worker):
    limited = worker.dispatch(concurrency_group="one", concurrency_limit=1)

    assert worker.cycle() == limited[:1]


def test_a_fair_key_gets_its_turn(worker):
    usual, keyed = worker.dispatch(5), worker.dispatch(1, fair_key="tenant")

    assert {*worker.cycle()} == {usual[0], *keyed}


def test_a_bulky_payload_comes_whole(worker):
    worker.app.dispatch("job", {"text": "x" * 20_000})

    worker.cycle()

    assert len(worker.running[0].payload) > 20_000


def test_a_job_that_has_gained_a_child_frees_it(worker):
    child = worker.app.dispatch("job", after=worker.running[0].id)

    assert worker.cycle() == [child.id]
    assert worker.app.stats()["processing"] == 1


def test_an_outcome_whose_claim_is_lost_counts_for_nothing(worker):
    lost = worker.running[0]
    lost.claim += 1

    worker.cycle()

    assert worker.app.job(lost.id).status == "processing"
    assert worker.app.stats()["processing"] == 1


def test_a_claim_whose_commit_was_never_heard_of_is_handed_back(worker):
    unheard = worker.dispatch()
    worker.proxy.cut_at_commit(delivered=True)

    assert worker.cycle() == []
    assert worker.reply.is_in_doubt

    assert worker.cycle(held=set()) == unheard
    assert [job.attempt for job in worker.running] == [1] * SLOTS
