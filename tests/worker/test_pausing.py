"""A pause takes back the jobs that a worker has claimed ahead."""

from harness.waiting import wait_until
from tests.worker import sample_jobs
from tests.worker.sample_jobs import Held, Misbehave, Nothing
from tests.worker.watching import once_it_is


def test_jobs_claimed_ahead_do_not_start_after_a_pause(app, start_worker, diary):
    app.batch([Nothing()] * 500)  # so that the jobs behind them are claimed ahead
    running = Held.dispatch("go")
    app.batch([Nothing()] * 500)
    start_worker("tests.worker.patient_app")
    diary.wait_for("started")
    wait_until(lambda: app.stats()["completed"] == 500 and app.stats()["processing"] > 1)

    app.pause("default")

    wait_until(lambda: app.stats()["processing"] == 1)
    diary.signal("go")
    once_it_is("completed", app, running)
    assert [job.attempts for job in app.jobs(status="pending", limit=1000)] == [0] * 500


def test_a_busy_executor_starts_a_thousand_jobs_at_most_after_a_pause(app, start_worker):
    app.batch([Nothing()] * 2000)
    Misbehave.dispatch("pause_own_queue")
    app.batch([Nothing()] * 2000)

    assert start_worker(sample_jobs, "--burst").wait() == 0

    stats = app.stats()
    assert (stats["processing"], stats["completed"] + stats["pending"]) == (0, 4001)
    assert stats["pending"] >= 1000
