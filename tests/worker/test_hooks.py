import os
import signal

from harness.waiting import wait_until
from tests.worker import hook_jobs
from tests.worker.hook_jobs import Alert, AsyncCharge, Charge, Garble, GiveUp
from tests.worker.sample_jobs import Misbehave, Quick
from tests.worker.watching import BRISK, STALE_SOON


def test_hooks_get_the_exception_that_the_job_raised(app, start_worker, diary):
    app.batch([Charge(), AsyncCharge(), Quick(), Quick()] * 10)
    GiveUp.dispatch()
    head = app.chain([Charge(), Quick("never")]).catch(Alert).dispatch()

    assert start_worker(hook_jobs, "--burst", "--workers", 2, "--concurrency", 2).wait() == 0

    assert [(hook.type, hook.code) for hook in diary.entries("failed")] == [("Declined", 402)] * 21
    [caught], [gave_up] = diary.entries("caught"), diary.entries("gave up")
    assert (caught.job, caught.status, caught.code) == (head.id, "buried", 402)
    assert (gave_up.type, gave_up.message) == ("Bury", "no such account")
    counts = {status: count for status, count in app.stats().items() if count}
    assert counts == {"buried": 22, "completed": 20, "pending": 1}


def test_a_hook_is_repeated_after_a_crash_but_not_after_an_error(app, start_worker, diary):
    crashing, raising = Charge.dispatch("crash"), Charge.dispatch("raise")
    killer = Misbehave.pending("kill_own_process").max_attempts(1)
    app.chain([killer]).catch(Alert).dispatch()

    assert start_worker(hook_jobs, "--burst", **BRISK).wait() == 0

    calls = [hook for hook in diary.entries("failed") if hasattr(hook, "then")]
    assert sorted((hook.then, hook.type, hook.message) for hook in calls) == [
        ("crash", "Declined", "the card was declined"),
        ("crash", "RecordedError", "Declined: the card was declined"),
        ("raise", "Declined", "the card was declined"),
    ]
    assert [hook.type for hook in diary.entries("caught")] == ["WorkerLost"]
    assert [error.hook for error in app.job(crashing).errors] == [None]
    errors = [(error.type, error.hook) for error in app.job(raising).errors]
    assert errors == [("Declined", None), ("OSError", "failed")]


def test_a_hook_survives_the_death_of_its_worker(app, start_worker, diary):
    Charge.dispatch("wait")
    worker = start_worker(hook_jobs, **STALE_SOON)
    diary.wait_for("failed")
    worker.kill()
    diary.signal("go")

    wait_until(app.recover)

    assert app.flush() == 0
    assert [hook.type for hook in diary.entries("failed")] == ["Declined", "RecordedError"]


def test_a_shutdown_does_not_end_a_hook_that_has_had_two_crashes(app, start_worker, diary):
    job = Charge.dispatch("wait")
    worker = start_worker(hook_jobs, shutdown_grace=0.1, **BRISK)
    for call in (1, 2):
        os.kill(diary.wait_for("failed", call)[-1].pid, signal.SIGKILL)
    diary.wait_for("failed", 3)

    assert worker.stop() == 0

    diary.signal("go")
    app.flush()
    assert len(diary.entries("failed")) == 4
    assert [error.hook for error in app.job(job).errors] == [None]


def test_an_error_with_awkward_text_is_stored_and_logged_cut_down(app, start_worker):
    jobs = [Garble.dispatch(kind) for kind in ("nul", "surrogate", "huge")]
    worker = start_worker(hook_jobs, "--burst")

    assert worker.wait() == 0

    nul, surrogate, huge = (app.job(job).errors[0].message for job in jobs)
    assert (nul, surrogate) == ("a\\x00b", "a\\ud800b")
    assert huge.startswith("xxx") and len(huge) < 10_000
    assert app.stats()["pending"] == 3
    assert len(worker.log) < 100_000
