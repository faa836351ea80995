import asyncio
import inspect
import threading

import pytest

from queuety import (
    BatchHandle,
    Chain,
    JobHandle,
    JobNotFound,
    Limiter,
    PendingJob,
    Queuety,
    WorkflowHandle,
)
from queuety.store.db.database import Database
from tests.store.store_jobs import Echo

# These only build something, or change the app in memory.
NO_DATABASE = {
    *("activate", "chain", "create_batch", "discover", "fake", "get_handle", "handler", "limiter"),
    *("on", "on_shutdown", "on_startup", "pending", "register", "schedule", "worker", "workflow"),
    "get_workflow_handle",
}


def methods(cls):
    found = inspect.getmembers(cls, inspect.isfunction)
    return {name: method for name, method in found if not name.startswith("_")}


def is_async(method):
    gives = str(inspect.signature(method).return_annotation)
    return inspect.iscoroutinefunction(method) or "AsyncIterator" in gives


@pytest.mark.parametrize("cls", [Queuety, JobHandle, BatchHandle, WorkflowHandle, Limiter])
def test_every_call_that_waits_has_a_twin_with_the_same_arguments(cls):
    for name, method in methods(cls).items():
        if not is_async(method) and name not in NO_DATABASE:
            twin = getattr(cls, f"a{name}")
            assert is_async(twin)
            assert twin.__name__ == f"a{name}"
            assert inspect.signature(twin).parameters == inspect.signature(method).parameters


@pytest.mark.parametrize("cls", [PendingJob, Chain])
def test_a_builder_has_a_twin_for_each_call_that_writes(cls):
    assert all(f"a{name}" in methods(cls) for name in {"dispatch", "id"} & set(methods(cls)))


def step(state):
    return {"done": True}


def test_twins_do_the_work_and_none_of_it_on_the_loop(app, diary, monkeypatch):
    threads, retrying = set(), Database._retrying

    def noting(*args, **kwargs):
        threads.add(threading.current_thread())
        return retrying(*args, **kwargs)

    monkeypatch.setattr(Database, "_retrying", noting)

    async def main():
        job_id = await app.pending(Echo("a")).aid()
        assert await app.acancel(job_id)
        await app.aretry(job_id)
        await app.apause("default")
        assert await app.aflush() == 0
        await app.aresume(queue="default")

        await app.aadd_schedule("nightly", Echo("b"), every=3600)
        scheduled = await app.arun_schedule("nightly")
        batch = await app.create_batch([Echo("c")]).adispatch()
        run = await app.workflow("one").then(step).adispatch()
        assert await app.aflush() == 4

        assert await scheduled.aresult() == "b"
        assert (await batch.astatus()).finished
        assert (await run.astatus()).state == {"done": True}
        assert not await run.acancel()
        assert (await app.astats())["completed"] == len(await app.ajobs("completed")) == 4
        await app.adelete(job_id)
        with pytest.raises(JobNotFound):
            await app.ajob(job_id)

    asyncio.run(main())
    assert threads
    assert threading.current_thread() not in threads
