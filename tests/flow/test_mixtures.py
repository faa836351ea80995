"""Whatever options and mishaps are mixed, each promise holds, every job ends and no row is left."""

import os
import time
from random import Random

import pytest
from sqlalchemy import select

from queuety.jobs.attempts import Ending
from queuety.store.jobs.states import State
from queuety.store.schema import tables
from tests.flow.mixture import RATE, Mixture

FIRST, _, END = os.environ.get("QUEUETY_TEST_MIXTURE_SEEDS", "").rpartition(":")
RARE = [248, 881]  # each meets a rare order of fair turns, as long as the draws stay the same
SEEDS = range(int(FIRST or 0), int(END)) if END else [*range(8), *RARE]
SERVER_CLOCK_LEAD = 1  # seconds at most; it runs on while a statement is on its way
TABLES = ["gates", "permits", "expiry_timers", "sequence_members", "sequence_heads"]


@pytest.fixture
def mixture(app, seed, monkeypatch):
    """Its clock moves only when it says, so that a slow machine takes the same path."""
    app.migrate()
    app.register("single", len)
    app.register("chunked", len, chunk_size=3, chunk_wait=5)
    mixture, began = Mixture(app, Random(seed), check_claim), time.time()

    def clock():  # a server adds this to its own time
        return began + mixture.now - (0 if mixture.store.dialect.is_local else time.time())

    monkeypatch.setattr(mixture.store, "clock", clock)
    mixture.wait(0)
    return mixture


@pytest.mark.parametrize("seed", SEEDS)
def test_a_random_mixture(app, mixture):
    for _ in range(mixture.random.choice([20, 40, 60])):
        mixture.step()
    app.resume("q")

    drain(mixture)

    last = {options.get("debounce_key"): number for number, options in enumerate(mixture.options)}
    for number in (number for key, number in last.items() if key):
        may_expire = mixture.options[number]["expires_after"]
        assert number in mixture.ran or may_expire or mixture.ids[number] in mixture.meddled


def check_claim(mixture, taken):
    held = [
        mixture.options_of(job) for each in mixture.workers for job in each.held if not job.owner
    ]
    for name, limit in mixture.groups.items():
        assert sum(name in options["concurrency_limits"] for options in held) <= limit
    most, window, _ = RATE
    window -= 0 if mixture.store.dialect.is_local else SERVER_CLOCK_LEAD
    assert sum(mixture.now - at < window for at in mixture.starts.values()) <= most
    sequences = [options["sequence_key"] for options in held if "sequence_key" in options]
    assert len(sequences) == len(set(sequences))
    for job in taken:
        if (key := mixture.options_of(job).get("sequence_key")) and job.id not in mixture.retried:
            assert not [other for other in keeping_places(mixture, key) if other < job.id]


def keeping_places(mixture, key):
    """The jobs that are still where their dispatch put them in a sequence."""
    states = mixture.states()
    for job in (states.keys() & mixture.ids) - mixture.retried:
        options = mixture.options[mixture.ids.index(job)]
        if options.get("sequence_key") == key:
            holds = options["sequence_on_burial"] == "hold" and not options["expires_after"]
            if states[job] <= State.PROCESSING or (holds and states[job] == State.BURIED):
                yield job


def drain(mixture):
    """Time passes only when both workers are idle, so no timer can break up a livelock."""
    most = mixture.random.choice([1, 2, 8])
    for _ in range(50 + 6 * len(mixture.ids)):
        are_idle = [
            mixture.cycle(worker, most, [(job, Ending.COMPLETED) for job in worker.held])
            for worker in mixture.workers
        ]
        if all(are_idle):
            if not rows_left(mixture):
                return
            cancel_what_waits_for_a_person(mixture)
            mixture.wait(40)
    pytest.fail(f"it never ends: {rows_left(mixture)}")


def cancel_what_waits_for_a_person(mixture):
    """Buried jobs, and those that were retried without their cancelled parents."""
    mixture.app.cancel_jobs(status="buried")
    states = mixture.states()
    for job in sorted(mixture.retried):
        options = mixture.options[mixture.ids.index(job)]
        if (states.get(job), states.get(options["after"])) == (State.WAITING, State.CANCELLED):
            assert "sequence_key" not in options
            mixture.app.cancel(job)


def rows_left(mixture):
    jobs = tables.jobs.c
    unfinished = select(jobs.id, jobs.state, jobs.held_by).where(jobs.state <= State.PROCESSING)
    queries = [unfinished, *(select(getattr(tables, name)) for name in TABLES)]
    return mixture.store.read(lambda tx: [row for query in queries for row in tx.rows(query)])
