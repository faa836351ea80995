"""Cycles that fail and are tried again. The test acts between the tries, as no real one could."""

from contextlib import closing
from unittest.mock import Mock

import pytest

from harness.databases import connect, run_sql
from harness.proxy import Proxy
from queuety import Queuety
from queuety.jobs.attempts import Ending, Failure, Outcome
from queuety.jobs.demands import Demand
from queuety.store.cluster import workers
from queuety.store.jobs import recovery
from queuety.worker.options import WorkOptions
from queuety.worker.pool.emitter import Emitter
from queuety.worker.pool.pending_writes import PendingWrites
from queuety.worker.supervisor.database_loop import DatabaseLoop
from queuety.worker.supervisor.requests import Request
from tests.flow.holding_worker import HoldingWorker
from tests.store.store_jobs import Echo

WORKER = 1
DEBOUNCED = {"debounce_for": 0, "debounce_key": "doc"}
FAILURE = Failure("Error", "as told")

servers_only = pytest.mark.databases("postgresql", "mysql")
on_sqlite = pytest.mark.databases("sqlite")


def claim(app):
    worker = HoldingWorker(app, WORKER, ["default"])
    worker.register()
    [job], _ = worker.cycle(1, [])
    return job


def answer(app, writes, *after_failures, held=None):
    """Gives the reply to a request. Each failure is followed by the next of `after_failures`."""
    steps = list(after_failures)

    def pause_after(error):
        assert steps, f"it still fails: {error}"
        steps.pop(0)()
        return 0

    inbox = Mock()
    loop = DatabaseLoop(app._core, WorkOptions(), inbox, Mock(pause_after=pause_after), None)
    loop.requests.put(Request(WORKER, writes, None, held, False))
    loop.requests.put(None)
    loop.run()
    return inbox.post.call_args.args[0]


@servers_only
def test_an_outcome_that_is_sent_again_passes_by_a_twin_that_a_caller_has_locked(app, database_url):
    twin = app.dispatch(Echo("old"), **DEBOUNCED)
    job = claim(app)
    writes = PendingWrites([Outcome(job.id, job.claim, Ending.FAILED, failure=FAILURE)])
    writes.progress[job.id, job.claim] = "{}"

    with (
        Proxy(database_url) as proxy,
        Queuety(proxy.url, database_timeout=2) as remote,
        closing(connect(database_url)) as caller,
    ):
        remote.stats()
        cut = proxy.cut_at_commit(delivered=True)
        answer(remote, writes, lambda: app.dispatch(Echo("new"), **DEBOUNCED, connection=caller))

    assert cut.is_set()
    assert (twin.status(), len(app.job(twin).errors)) == ("pending", 1)


@servers_only
def test_a_worker_that_was_taken_for_dead_gives_up_on_a_twin_that_a_caller_has_locked(
    app, make_app, database_url
):
    twin = app.dispatch(Echo("old"), **DEBOUNCED)
    job = claim(app)
    app._core.store.write(workers.leave, WORKER)
    app._core.store.write(recovery.recover)
    ask = job.id, job.claim, Demand("lock:doc", 1)
    writes = PendingWrites(asks=[ask], declines=[ask], items={Emitter(job): ["1"]})

    with closing(connect(database_url)) as caller:
        assert app.dispatch(Echo("new"), **DEBOUNCED, connection=caller).id == twin.id
        reply = answer(make_app(database_timeout=2), writes, lambda: None)

    assert reply.written.answers == [(ask, False)]


@on_sqlite
def test_a_result_outlasts_a_time_in_which_every_change_is_refused(app, database_url):
    handle = app.dispatch(Echo())
    job = claim(app)
    refuse_updates(database_url, "TRUE")
    writes = PendingWrites([Outcome(job.id, job.claim, Ending.COMPLETED, result='"kept"')])

    answer(app, writes, lambda: None, lambda: run_sql(database_url, "DROP TRIGGER refusal"))

    assert handle.result(timeout=0) == "kept"


@on_sqlite
def test_a_retry_whose_new_payload_is_refused_buries_its_job(app, database_url):
    handle = app.dispatch(Echo())
    job = claim(app)
    refuse_updates(database_url, "new.size > 100")
    outcome = Outcome(job.id, job.claim, Ending.FAILED, failure=FAILURE)
    outcome.retry_payload = f'{{"text":"{"x" * 100}"}}'

    answer(app, PendingWrites([outcome]), lambda: None, lambda: None)

    assert handle.status() == "buried"
    assert "as told by a trigger" in app.job(handle).errors[0].message


@on_sqlite
def test_a_retry_whose_error_is_refused_keeps_its_new_payload(app, database_url):
    handle = app.dispatch(Echo())
    job = claim(app)
    run_sql(
        database_url,
        "CREATE TRIGGER refusal BEFORE INSERT ON queuety_errors WHEN instr(new.message, '€') "
        "BEGIN SELECT RAISE(ABORT, 'as in a database that is in Latin-1'); END",
    )
    outcome = Outcome(job.id, job.claim, Ending.FAILED, failure=Failure("Error", "5 € short"))
    outcome.retry_payload = '{"text":"new"}'

    answer(app, PendingWrites([outcome]), lambda: None)

    record = app.job(handle)
    assert (record.status, record.payload) == ("pending", {"text": "new"})
    assert [error.message for error in record.errors] == [r"5 \u20ac short"]


def refuse_updates(database_url, condition):
    run_sql(
        database_url,
        f"CREATE TRIGGER refusal BEFORE UPDATE ON queuety_jobs WHEN {condition} "
        "BEGIN SELECT RAISE(ABORT, 'as told by a trigger'); END",
    )


@on_sqlite
def test_the_outcome_of_a_lost_claim_does_not_hide_that_its_job_runs_here_again(app):
    handle = app.dispatch(Echo())
    lost = claim(app)
    app._core.store.write(workers.leave, WORKER)
    app._core.store.write(recovery.recover)
    running = claim(app)
    writes = PendingWrites([Outcome(lost.id, lost.claim, Ending.INTERRUPTED, failure=FAILURE)])

    answer(app, writes, held={(running.id, running.claim)})

    assert handle.status() == "processing"
