"""Durable functions on real workers, which are killed, stopped and shared."""

import pytest

from harness.waiting import wait_until
from tests.workflows.durable import crash_app

POINTS = 8


@pytest.mark.parametrize("victim", ["executor", pytest.param("worker", marks=pytest.mark.slow)])
def test_a_kill_at_every_step_and_between_them_loses_and_repeats_nothing(
    make_app, start_worker, diary, victim
):
    app = make_app(max_attempts=POINTS, retry_backoff=0)
    with app.activate():
        handle = crash_app.order.dispatch(victim)
    app.signal(handle, "delivered")

    def start():
        return start_worker(crash_app, "--concurrency", 1, stale_timeout=1, retry_backoff=0)

    worker = start()
    for kills in range(1, POINTS + 1):
        diary.wait_for("killed", kills)
        if victim == "worker":
            worker.kill()
            worker = start()
    results = handle.result(60)

    attempts = {job.id: job.attempts for job in app.jobs() if job.handler.endswith(".work")}
    assert (len(attempts), len(dict(results))) == (4, 3)
    assert dict(results).items() <= attempts.items()
    assert {entry.name for entry in diary.entries("worked")} == {"charge", "pack", "ship", "close"}
    assert [step.status for step in handle.status().steps] == ["completed"] * 5


def test_cancelling_stops_the_running_step_before_the_function_undoes(app, start_worker, diary):
    handle = crash_app.booking.dispatch()
    start_worker(crash_app)
    diary.wait_for("holding")
    handle.cancel()
    diary.wait_for("released")

    assert diary.events() == ["holding", "stopped", "released"]
    assert handle.status().status == "cancelled"


def test_runs_move_between_executors_and_a_shutdown_undoes_nothing(app, start_worker, diary):
    parked = crash_app.parked.dispatch()
    handles = [crash_app.summing.dispatch(12) for _ in range(8)]
    workers = [start_worker(crash_app, "--workers", count) for count in (1, 2)]

    assert [handle.result(60) for handle in handles] == [66] * 8
    wait_until(lambda: parked.status().status == "waiting")
    for worker in workers:
        assert worker.stop() == 0
        assert "Traceback" not in worker.log
        assert "Exception ignored" not in worker.log
    assert (diary.events(), app.stats()["pending"], app.stats()["completed"]) == ([], 0, 8 * 36)
