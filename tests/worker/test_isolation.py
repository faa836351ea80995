"""One job leaves nothing behind for the next, or for its own retry."""

import decimal
from contextvars import ContextVar

import pytest

from harness.processes import is_gone
from tests.worker import sample_jobs
from tests.worker.sample_jobs import AsyncMisbehave, Misbehave
from tests.worker.watching import BRISK, error_types, once_it_is

pytestmark = pytest.mark.databases("sqlite")

tenant = ContextVar("tenant", default="nobody")


@pytest.mark.parametrize("concurrency", [1, 2])
def test_a_job_sees_what_hooks_set_and_not_what_other_jobs_did(
    app, start_worker, diary, concurrency
):
    names = ["sync", "sync", "async"] * 3
    jobs = [app.dispatch(name, {"tenant": f"t{n}"}) for n, name in enumerate(names)]

    worker = start_worker("tests.worker.context_app", "--burst", "--concurrency", concurrency)

    assert worker.wait() == 0
    assert [job.result(0) for job in jobs] == [["nobody", "eu", "open", 40, job.id] for job in jobs]
    heard = {entry.id: entry.tenant for entry in diary.entries("completed")}
    assert heard == {job.id: f"t{n}" for n, job in enumerate(jobs)}
    assert diary.entries("shutdown")[0].seen == ["nobody", "open"]


def test_a_flush_lends_its_callers_context_and_leaves_it_unchanged(app):
    @app.handler("switch")
    def switch(payload):
        seen = [tenant.get(), decimal.getcontext().prec]
        tenant.set("job")
        decimal.getcontext().prec = 3
        return seen

    jobs = [app.dispatch("switch"), app.dispatch("switch")]
    token = tenant.set("caller")
    with decimal.localcontext(prec=12):
        app.flush()
        assert (tenant.get(), decimal.getcontext().prec) == ("caller", 12)
    tenant.reset(token)

    assert [job.result(0) for job in jobs] == [["caller", 12]] * 2


@pytest.mark.parametrize(
    "job",
    [AsyncMisbehave("await_own_pool"), Misbehave("wait_for_own_pool")],
    ids=["async", "def"],
)
def test_a_timed_out_jobs_thread_does_not_overlap_its_retry(app, start_worker, diary, job):
    handle = app.dispatch(job, timeout=0.2, max_attempts=2)
    start_worker(sample_jobs, **BRISK)

    first, _ = diary.wait_for("started", 2)

    assert is_gone(first.pid)
    assert error_types(once_it_is("buried", app, handle)) == ["JobTimeout"] * 2
