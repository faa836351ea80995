"""A job that kills its process buries no job but itself."""

import os
import signal

import pytest

from harness.processes import is_gone
from harness.waiting import wait_until
from tests.worker import sample_jobs
from tests.worker.sample_jobs import Held, Misbehave, Quick
from tests.worker.watching import BRISK, STALE_SOON, error_types, once_it_is

pytestmark = pytest.mark.slow

sqlite_only = pytest.mark.databases("sqlite")


def test_only_the_culprit_is_buried(app, start_worker, diary):
    culprit = Misbehave.dispatch("exit_in_company")
    healthy = [Misbehave.dispatch("outlast_the_first_attempt") for _ in range(7)]
    worker = start_worker(sample_jobs, "--burst", "--concurrency", 8, **BRISK)
    diary.wait_for("started", 8)

    diary.signal("go")

    assert worker.wait() == 0
    assert (culprit.status(), error_types(app.job(culprit))) == ("buried", ["WorkerLost"] * 3)
    assert [(job.status(), app.job(job).attempts) for job in healthy] == [("completed", 2)] * 7
    events = [event for event in diary.events() if event != "failed"][8:]
    assert events.count("started") == 9
    assert "finished finished" not in " ".join(events)


@sqlite_only
def test_a_started_last_attempt_is_still_not_rerun(app, start_worker, diary):
    Misbehave.dispatch("exit_in_company")
    last = app.dispatch(Held("last"), max_attempts=1)
    worker = start_worker(sample_jobs, "--burst", "--concurrency", 2, **BRISK)
    diary.wait_for("started", 2)

    diary.signal("go")

    assert (worker.wait(), last.status()) == (0, "buried")
    assert [entry.name for entry in diary.entries("started")].count("last") == 1


def kill_executor_of_two_jobs(start_worker, diary, module=sample_jobs, concurrency=2):
    jobs = [Held.dispatch("go"), Held.dispatch("go")]
    worker = start_worker(module, "--concurrency", concurrency, **BRISK)
    os.kill(diary.wait_for("started", 2)[0].pid, signal.SIGKILL)
    return worker, jobs


@sqlite_only
def test_other_jobs_overtake_waiting_suspects_and_the_extra_executor_ends(app, start_worker, diary):
    _, jobs = kill_executor_of_two_jobs(start_worker, diary)
    extra = diary.wait_for("started", 3)[2].pid

    assert Quick.dispatch().result(timeout=60) != extra
    assert len(diary.entries("started")) == 3

    diary.signal("go")
    assert [job.result(timeout=60) for job in jobs] == [extra] * 2
    wait_until(lambda: is_gone(extra))


@sqlite_only
def test_a_running_suspect_takes_up_a_slot(app, start_worker, diary):
    kill_executor_of_two_jobs(start_worker, diary)
    diary.wait_for("started", 3)

    Held.dispatch("first")
    second = Held.dispatch("second")
    diary.wait_for("started", 4)

    wait_until(lambda: app.stats()["processing"] == 2)
    assert second.status() == "pending"


@sqlite_only
def test_suspects_still_run_if_there_can_be_no_second_executor(app, start_worker, diary):
    worker, jobs = kill_executor_of_two_jobs(start_worker, diary, "tests.worker.exclusive_app")
    diary.signal("go")

    assert [once_it_is("completed", app, job).attempts for job in jobs] == [2, 2]
    assert "An executor could not start" in worker.log


@sqlite_only
def test_a_dead_workers_jobs_run_alone_only_if_they_cannot_afford_company(app, start_worker, diary):
    roomy = [app.dispatch(Held("go"), max_attempts=3) for _ in range(2)]
    tight = app.dispatch(Held("go"), max_attempts=2)
    killed = start_worker(sample_jobs, "--concurrency", 3, **STALE_SOON)
    diary.wait_for("started", 3)
    killed.kill()
    wait_until(app.recover)
    diary.signal("go")

    assert start_worker(sample_jobs, "--burst", "--concurrency", 3).wait() == 0

    assert roomy[0].result(0) == roomy[1].result(0) != tight.result(0)
