"""A cycle takes a few round trips and one commit, however many jobs and gates it touches."""

import pytest

from queuety import Queuety
from queuety.jobs.attempts import Ending, Outcome
from queuety.jobs.demands import Demand, window_demand
from queuety.jobs.lock_patterns import LockPattern
from queuety.jobs.offers import Offers
from queuety.middleware import RateLimited
from queuety.store.cluster import workers
from queuety.store.fairness.worker_turns import WorkerTurns
from queuety.store.jobs.claim import Capacity
from queuety.store.jobs.due_work import find_due_work
from queuety.store.limits import free_locks
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.supervisor import cycle
from queuety.worker.supervisor.requests import Request
from tests.middleware.locked_jobs import Import
from tests.proof.actors import completion_of

pytestmark = pytest.mark.databases("postgresql", "mysql")

WORKER = 1


class Worker:
    """Runs cycles as a busy supervisor does. Its jobs end as soon as it is told so."""

    def __init__(self, app, proxy):
        self.app, self.store, self.proxy = app, app._core.store, proxy
        self.store.write(workers.register, WORKER, ["default"], 1, 1)
        self.due_work = self.store.read(find_due_work, ["default"], assume_ready=True)
        self.running = []
        self.turns, self.offers = WorkerTurns(), Offers()

    def dispatch(self, count, options=lambda number: {}):
        self.app.batch({"handler": "job", **options(number)} for number in range(count))

    def cycle(self, slots, **writes):
        request = Request(WORKER, PendingWrites(**writes), Capacity(slots, slots), None, False)
        request.turns, request.offers = self.turns, self.offers
        self.proxy.round_trips = self.proxy.commits = 0
        written = self.store.write(cycle.record_and_claim_quickly, request, self.due_work)
        self.cost = self.proxy.round_trips, self.proxy.commits
        self.running = written.claimed.assignments
        self.turns.advance(written.claimed.turns, [job.id for job in self.running])
        return written

    def complete_and_claim(self, slots):
        self.cycle(slots, outcomes=list(map(completion_of, self.running)))


@pytest.fixture(params=[2, 40])
def size(request):
    return request.param


@pytest.fixture
def worker(proxy):
    with Queuety(proxy.url) as app:
        app.register("job", len)
        yield Worker(app, proxy)


def in_group(name, limit):
    return {"concurrency_group": str(name), "concurrency_limit": limit}


@pytest.mark.parametrize(
    ("options", "round_trips"),
    [
        (lambda number: {}, 2),
        (lambda number: {"max_attempts": 1}, 2),
        (lambda number: {"expires_after": 600}, 2),
        (lambda number: in_group(number, 4), 5),
        (lambda number: {**in_group(number, 4), "rate_limit": (9, 60, f"api {number}")}, 5),
    ],
    ids=["plain", "last attempts", "expiring", "groups", "two limits"],
)
def test_completing_and_claiming(worker, size, options, round_trips):
    worker.dispatch(2 * size, options)
    worker.cycle(size)

    worker.complete_and_claim(size)

    assert len(worker.running) == worker.app.stats()["completed"] == size
    assert worker.cost == (round_trips, 1)


@pytest.mark.parametrize("chunks", [1, 3])
def test_completing_and_claiming_chunks(worker, size, chunks):
    worker.app.register("job in chunks", len, chunk_size=size)
    worker.app.batch([{"handler": "job in chunks"}] * 4 * chunks * size)
    worker.cycle(chunks)  # this gathers them, and starts only the first chunk
    worker.cycle(chunks)
    worker.running = [job for leader in worker.running for job in leader.jobs]

    worker.complete_and_claim(chunks)

    assert [len(leader.jobs) for leader in worker.running] == [size] * chunks
    assert worker.app.stats()["completed"] == chunks * size
    assert worker.cost == (6 + chunks, 1)  # each chunk reads its members


@pytest.mark.parametrize("keys", [1, 10, 400])
def test_claiming_by_fair_key(worker, size, keys):
    round_trips = 4 if min(keys, size) > 32 else 3  # the first reads up to 32 lanes
    worker.dispatch(400, lambda number: {"fair_key": number % keys})
    worker.cycle(size)
    worker.complete_and_claim(size)

    worker.complete_and_claim(size)

    assert len(worker.running) == size
    assert worker.cost == (round_trips, 1)


def test_deferring_with_a_hold(worker, size):
    worker.dispatch(size, lambda number: in_group(number, 4))
    worker.cycle(size)
    deferred = [
        Outcome(job.id, job.claim, Ending.DEFERRED, delay=60, holds={str(number): 60})
        for number, job in enumerate(worker.running)
    ]

    worker.cycle(size, outcomes=deferred)

    assert [limit.kind for limit in worker.app.limits()] == ["hold"] * size
    assert worker.cost <= (5, 1)


def test_passing_room_on_to_jobs_that_wait(worker, size):
    worker.dispatch(3 * size, lambda number: in_group(number % size, 1))
    worker.cycle(3 * size)
    assert [limit.waiting for limit in worker.app.limits()] == [2] * size

    worker.complete_and_claim(size)

    assert len(worker.running) == worker.app.stats()["completed"] == size
    assert worker.cost == (9, 1)


def test_starting_the_next_job_of_each_sequence(worker, size):
    worker.dispatch(3 * size, lambda number: {"sequence_key": number % size})
    worker.cycle(3 * size)

    worker.complete_and_claim(size)

    assert len(worker.running) == worker.app.stats()["completed"] == size
    assert worker.cost == (5, 1)


def test_dispatching_and_replacing_debounced_jobs(worker, size, database_kind):
    costs = []
    for _ in range(2):
        worker.proxy.round_trips = worker.proxy.commits = 0
        worker.dispatch(size, lambda number: {"debounce_for": 60, "debounce_key": number})
        costs.append((worker.proxy.round_trips, worker.proxy.commits))

    assert worker.app.stats()["pending"] == size
    assert costs == [({"postgresql": 4, "mysql": 6}[database_kind], 1), (3, 1)]


def test_completing_and_claiming_debounced_jobs(worker, size):
    worker.dispatch(2 * size, lambda number: {"debounce_for": 0, "debounce_key": number})
    worker.cycle(size)

    worker.complete_and_claim(size)

    assert len(worker.running) == worker.app.stats()["completed"] == size
    assert worker.cost == (7, 1)


def test_sweeping_windows(worker, size, advance):
    worker.dispatch(3 * size, lambda number: {"rate_limit": (2, 10, f"api {number % size}")})
    worker.cycle(size)
    worker.complete_and_claim(size)
    advance(worker.app, 11)

    worker.complete_and_claim(size)

    assert len(worker.running) == size
    assert worker.cost == (11, 1)


@pytest.mark.parametrize(
    "demand", [lambda job: Demand(f"lock:{job}", 1), lambda job: window_demand("api", 100, 60)]
)
def test_answering_middleware_and_claiming(worker, size, demand):
    worker.dispatch(2 * size)
    worker.cycle(size)

    written = worker.cycle(size, asks=[(j.id, j.claim, demand(j.id)) for j in worker.running])

    assert [granted for _, granted in written.answers] == [True] * size
    assert len(worker.running) == size
    assert worker.cost == (4, 1)


def grant_free_locks(worker, asks):
    worker.proxy.round_trips = worker.proxy.commits = 0
    return worker.store.write(free_locks.grant, asks)()


def test_free_locks_are_granted_in_one_round_trip(worker, size):
    worker.dispatch(size)
    worker.cycle(size)

    asks = [(job.id, job.claim, Demand(f"lock:{job.id}", 1)) for job in worker.running]
    assert grant_free_locks(worker, asks) == [1] * size

    assert (worker.proxy.round_trips, worker.proxy.commits) == (1, 1)
    assert [(lock.used, lock.limit) for lock in worker.app.limits()] == [(1, 1)] * size


def test_a_lock_is_free_only_to_a_standing_claim_with_nobody_ahead(worker):
    worker.dispatch(4)
    worker.cycle(4)
    lost, parked, *twins = worker.running
    lock, awaited = Demand("lock:shared", 1), Demand("lock:awaited", 1)
    worker.cycle(0, outcomes=[Outcome(parked.id, parked.claim, Ending.PARKED, demand=awaited)])

    asks = [(lost.id, lost.claim + 1, lock), (lost.id, lost.claim, awaited)]
    asks += [(job.id, job.claim, lock) for job in twins]

    assert grant_free_locks(worker, asks) == [0, 0, 1, 0]


def test_completing_and_claiming_with_locks_on_offer(worker, size):
    worker.offers = Offers(locks={"job": LockPattern(("order ", "order", ""), None)})
    worker.dispatch(2 * size, lambda number: {"payload": {"order": number}})
    worker.cycle(size)

    worker.complete_and_claim(size)

    assert {lock.key for lock in worker.app.limits()} == {
        f"order {number}" for number in range(size, 2 * size)
    }
    assert worker.cost == (4, 1)


def test_a_lock_that_the_payload_names_soon_costs_no_commit_of_its_own(worker):
    worker.app.batch(Import(f"supplier {number}") for number in range(200))
    worker.proxy.commits = 0

    assert worker.app.flush() == 200

    assert worker.proxy.commits < 300  # asking each time takes 400


def test_a_usual_rate_limit_soon_costs_no_commit_of_its_own(worker):
    worker.app.register("metered", len, middleware=[RateLimited(1000, 60)])
    worker.app.batch([{"handler": "metered"}] * 200)
    worker.proxy.commits = 0

    assert worker.app.flush() == 200

    assert worker.proxy.commits < 300  # asking each time takes 400
