from tests.worker import first_jobs
from tests.worker.first_jobs import Add


def test_a_worker_runs_a_dispatched_job(app, start_worker, diary):
    worker = start_worker(first_jobs)

    assert Add.dispatch(2, 3).result(timeout=60) == 5
    assert diary.events() == ["added"]
    assert worker.stop() == 0
