"""Sleeps, signals, branches and children."""

from contextlib import closing

import pytest

from harness.databases import connect
from queuety import RunCancelled, Signal, StepFailed, durable
from queuety.store.orchestration import retention
from queuety.worker.supervisor.requests import Request
from tests.workflows.durable.steps import Tomorrow, broken, do, double, ran, spend

pytestmark = pytest.mark.usefixtures("_both_ways")


@durable
async def child(run, name: str) -> tuple[str, int]:
    return await run.step(do, name), run.id


@durable
async def patient_child(run):
    try:
        await run.wait_for_signal("never")
    finally:
        await run.step(do, "child undone")


def test_a_waiting_run_has_no_job_and_says_why_it_waits(app, start, advance):
    async def flow(run):
        await run.sleep(60)
        answer = await run.wait_for_signal("approve", "reject", timeout=100)
        return answer == Signal("reject", {"by": "ada"}), await run.wait_for_signal("x", timeout=5)

    handle = start(flow)
    assert (handle.status().status, app.jobs()) == ("waiting", [])
    assert handle.status().waiting_for.startswith("its sleep to end at ")
    advance(app, 60)
    app.flush()
    assert handle.status().waiting_for.startswith("the signal 'approve' or 'reject', until ")
    app.signal(handle, "reject", {"by": "ada"})
    app.flush()
    advance(app, 5)
    app.flush()

    assert handle.result(0) == [True, None]


def test_signals_sent_early_are_each_taken_once_oldest_first(app, deploy, database_url):
    async def flow(run):
        first = await run.wait_for_signal("a", "b")
        rest = await run.gather(run.wait_for_signal("a"), run.wait_for_signal("a"))
        return [signal.data for signal in (first, *rest)]

    handle = deploy(flow).dispatch()
    app.signal(handle, "b", 1)
    app.signal(handle, "a", 2)
    app.flush()
    with closing(connect(database_url)) as caller:
        app.signal(handle, "a", 3, connection=caller)
        caller.commit()
    app.flush()

    assert handle.result(0) == [1, 2, 3]


def test_the_loser_of_a_race_leaves_its_signal_for_the_next_wait(app, deploy):
    async def flow(run):
        first = await run.race(run.wait_for_signal("a"), run.wait_for_signal("b"))
        return first.name, (await run.wait_for_signal("a", "b")).name

    handle = deploy(flow).dispatch()
    app.signal(handle, "a")
    app.signal(handle, "b")
    app.flush()

    assert handle.result(0) == ["a", "b"]


def test_gather_lists_results_in_order_with_errors_if_asked(start):
    async def flow(run):
        async def twice(number):
            return await run.step(double, await run.step(double, number))

        results = await run.gather(
            twice(1), run.step(do, "a"), run.gather(twice(2), twice(3)), return_exceptions=True
        )
        return [each.message if isinstance(each, StepFailed) else each for each in results]

    broken.add("a")
    assert start(flow).result(0) == [4, "a is broken", [8, 12]]


def test_a_retry_keeps_the_branches_that_had_finished(app, start):
    async def flow(run):
        return await run.gather(*(run.step(do, name) for name in "abc"))

    broken.add("b")
    handle = start(flow)
    assert handle.status().status == "failed"
    broken.clear()
    app.retry_workflow(handle)
    app.flush()

    assert (handle.result(0), sorted(ran)) == (["A", "B", "C"], list("abbc"))


def test_a_race_stops_its_losers_and_lets_them_clean_up(app, start):
    async def flow(run):
        async def slow():
            try:
                await run.step(Tomorrow.pending(run.now().date()).delay(3600))
            except RunCancelled:
                await run.step(do, "tidy")
                raise

        return await run.race(slow(), run.call(patient_child), run.sleep(9), run.step(do, "quick"))

    handle = start(flow)

    assert (handle.result(0), sorted(ran)) == ("QUICK", ["child undone", "quick", "tidy"])
    statuses = [step.status for step in handle.status().steps]
    assert statuses == ["cancelled"] * 3 + ["completed"] * 2
    assert app.stats()["pending"] == 0


@pytest.mark.databases("postgresql", "mysql")
def test_a_loser_that_is_locked_takes_no_older_step_with_it(app, start, database_url):
    async def flow(run):
        wanted = run.step(Tomorrow.pending(run.now().date()).on_queue("slow"))
        loser = run.step(Tomorrow.pending(run.now().date()).delay(3600))
        await run.gather(wanted, run.race(loser, run.wait_for_signal("go")))

    app.pause("slow")
    handle = start(flow)
    loser, wanted = app.jobs(status="pending")
    with closing(connect(database_url)) as other:
        other.cursor().execute(f"SELECT id FROM queuety_jobs WHERE id = {loser.id} FOR UPDATE")
        app.signal(handle, "go")
        app.flush()
        app.resume("slow")
        app.flush()
    app.flush()

    assert (app.job(wanted).status, app.job(loser).status) == ("completed", "cancelled")
    assert handle.status().status == "completed"


def test_children_give_typed_results_and_a_retry_reaches_them(app, start):
    async def flow(run):
        results = await run.gather(run.call(child, "a"), run.call(child, name="b"))
        assert {type(result) for result in results} == {tuple}
        return results

    broken.add("b")
    handle = start(flow)
    assert "b is broken" in handle.status().error
    broken.clear()
    app.retry_workflow(handle)
    app.flush()

    (a, first), (b, second) = handle.result(0)
    assert (a, b, ran) == ("A", "B", ["a", "b", "b"])
    assert [step.child_id for step in handle.status().steps] == [first, second]
    assert app.workflow_status(second).parent_id == handle.id


@durable
async def divided_child(run):
    await run.gather(run.call(patient_child), run.step(do, "a"))


def test_a_child_whose_failure_is_caught_stops_its_own_children(app, start):
    async def flow(run):
        try:
            await run.call(divided_child)
        except StepFailed:
            return "caught"

    broken.add("a")
    handle = start(flow)

    assert (handle.result(0), ran) == ("caught", ["a", "child undone"])
    assert [one.status for one in app.workflows()] == ["cancelled", "failed", "completed"]
    app.purge(0)
    assert app.workflows() == []


def test_a_paused_run_starts_no_step(app, start):
    async def flow(run):
        await run.wait_for_signal("go")
        return await run.step(do, "a")

    handle = start(flow)
    app.signal(handle, "go")
    app.pause_workflow(handle)
    app.flush()
    assert (handle.status().status, ran) == ("paused", [])
    app.resume_workflow(handle)
    app.flush()

    assert handle.result(0) == "A"


def test_a_pause_lets_no_gather_past_its_budget(app, deploy):
    async def flow(run):
        await run.gather(*(run.step(do, name) for name in "abc"))

    handle = deploy(flow, max_for_each_items=2).dispatch()
    app.pause_workflow(handle)
    app.flush()
    app.resume_workflow(handle)
    app.flush()

    assert (handle.status().status, ran) == ("failed", [])


def test_cancelling_raises_once_and_undoes_past_the_budget_and_deadline(app, start, advance):
    async def flow(run):
        await run.step(do, "book")
        try:
            await run.gather(
                run.call(patient_child), run.step(Tomorrow.pending(run.now().date()).delay(999))
            )
        except RunCancelled:
            await run.sleep(100)
            await run.step(do, "refund")
        finally:
            await run.step(do, "close")
        return "caught"

    handle = start(flow, max_cost_units=3, must_complete_within=50)
    assert ran == ["book"]
    assert handle.cancel()
    app.flush()
    assert (handle.cancel(), handle.status().waiting_for) == (False, "its compensations")
    advance(app, 100)
    app.flush()

    record = handle.status()
    assert ran == ["book", "child undone", "refund", "close"]
    assert (record.status, record.error, record.waiting_for) == ("cancelled", None, None)
    assert app.stats()["pending"] == 0


@pytest.mark.parametrize("is_last", [False, True])
def test_a_step_that_completes_after_a_cancellation_is_undone(app, deploy, monkeypatch, is_last):
    async def flow(run):
        booking = await run.step(do, "book")
        try:
            booking = await run.step(do, "upgrade")
            if not is_last:
                await run.step(do, "never")
        except RunCancelled:
            await run.step(do, f"refund {booking}")
            await run.step(do, "close")
            raise

    handle = deploy(flow).dispatch()
    store, write = app._core.store, app._core.store.write

    def cancel_before_the_outcome(work, *args, **kwargs):
        is_cycle = args and isinstance(args[0], Request)
        if is_cycle and args[0].writes.outcomes and ran == ["book", "upgrade"]:
            handle.cancel()
        return write(work, *args, **kwargs)

    monkeypatch.setattr(store, "write", cancel_before_the_outcome)
    app.flush()

    record = handle.status()
    assert ran == ["book", "upgrade", "refund BOOK" if is_last else "refund UPGRADE", "close"]
    assert (record.status, record.error) == ("cancelled", None)
    assert [step.status for step in record.steps] == ["completed"] * 4


def test_a_run_cancelled_just_before_it_would_return_is_undone(app, start, advance):
    async def flow(run):
        try:
            await run.race(run.sleep(5), run.sleep(6))
        except RunCancelled:
            await run.step(do, "undo")

    handle = start(flow)
    app.pause("default")
    advance(app, 6)
    app.flush()
    assert handle.cancel()
    app.resume("default")
    app.flush()

    assert (ran, handle.status().error) == (["undo"], None)


def test_a_child_that_undoes_ignores_the_shared_budget(app, start):
    async def flow(run):
        try:
            await run.step(spend, 500)
            await run.step(do, "too dear")
        finally:
            await run.call(child, "refund")

    handle = start(flow, max_cost_units=100, share_budget=True)
    assert handle.cancel()
    app.flush()

    assert ran == ["refund"]
    assert "undoing" not in (handle.status().error or "")


def test_cancelling_a_failed_run_lets_it_undo(app, start):
    async def flow(run):
        try:
            await run.step(do, "a")
        except RunCancelled:
            await run.step(do, "undo")

    broken.update(("a", "undo"))
    handle = start(flow)
    handle.cancel()
    app.flush()

    assert ran == ["a", "undo"]
    assert "its undoing failed" in handle.status().error


def test_a_purge_spares_a_run_whose_undoing_has_just_been_resumed(app, start, monkeypatch):
    async def flow(run):
        try:
            await run.wait_for_signal("never")
        finally:
            await run.step(do, "undo")

    handle = start(flow)
    handle.cancel()
    app.cancel_jobs(workflow=handle)  # its turn, which leaves the undoing stuck
    store, write = app._core.store, app._core.store.write

    def resume_first(work, *args, **kwargs):
        if work is retention._purge:
            app.resume_workflow(handle)
        return write(work, *args, **kwargs)

    monkeypatch.setattr(store, "write", resume_first)
    app.purge(0)
    app.flush()

    assert (ran, handle.status().status) == (["undo"], "cancelled")


def test_a_run_cancelled_before_it_began_does_nothing(app):
    handle = patient_child.dispatch()
    handle.cancel()
    app.flush()

    assert (handle.status().status, ran) == ("cancelled", [])


def test_parking_runs_no_step_from_a_finally(app):
    handle = patient_child.dispatch()
    app.flush()

    assert [step.kind for step in handle.status().steps] == ["wait_for_signal"]
    assert (ran, app.jobs()) == ([], [])
