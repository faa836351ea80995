"""`*` over many queues: the order holds, and the statements do not multiply."""

import pytest

from queuety import Priority
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import queue_scans
from tests.worker.sample_jobs import Nothing, Quick

DAY = 86400


@pytest.fixture
def statements(monkeypatch):
    """Each statement that this process sends."""
    sent, send = [], Transaction._send

    def send_and_note(tx, statement, *arguments, **options):
        sent.append(statement)
        return send(tx, statement, *arguments, **options)

    monkeypatch.setattr(Transaction, "_send", send_and_note)
    return sent


def names_run(diary):
    return [entry.name for entry in diary.entries("ran")]


def test_statements_do_not_grow_with_the_queues_that_hold_delayed_jobs(app, statements):
    def statements_for_one_job():
        app.dispatch(Nothing())
        statements.clear()
        assert app.flush() == 1
        return len(statements)

    few = statements_for_one_job()
    app.batch(Nothing.pending().on_queue(f"tenant-{n}").delay(DAY) for n in range(500))

    assert statements_for_one_job() < few + 50  # a slow flush looks a few times more


@pytest.mark.parametrize("delay", [0, 60], ids=["ready", "delayed"])
def test_jobs_take_no_more_statements_for_being_in_many_queues(app, advance, statements, delay):
    def statements_for(queues):
        app.batch(Nothing.pending().on_queue(queue).delay(delay) for queue in queues)
        advance(app, delay)
        statements.clear()
        assert app.flush() == len(queues)
        return len(statements)

    few = statements_for(["default"] * 50)

    assert statements_for([f"tenant-{n}" for n in range(50)]) < 1.5 * few


def test_an_idle_worker_asks_no_more_for_having_many_queues(app, start_worker, diary):
    names = [f"tenant-{n}" for n in range(500)]
    for job_id in app.batch(Nothing.pending().on_queue(name) for name in names[:50]):
        app.cancel(job_id)  # The purge visits the queues of finished jobs.
    app.batch(Nothing.pending().on_queue(name).delay(DAY) for name in names)

    app.dispatch(Quick(), queue=names[-1], delay=1)
    start_worker("tests.worker.counting_app", "--queue", "*")
    diary.wait_for("ran")

    assert len(diary.entries("query")) < 400
    assert max(query.rows for query in diary.entries("query")) < 10


def test_the_queue_with_the_most_urgent_and_then_oldest_job_comes_first(app, diary):
    for queue in ["m", "z", "a", "Z"]:
        app.dispatch(Quick(queue), queue=queue)
    app.dispatch(Quick("b"), queue="b", priority=Priority.LOW)
    app.dispatch(Quick("ü\"'"), queue="ü\"'", priority=Priority.URGENT)

    app.flush()

    assert names_run(diary) == ["ü\"'", "m", "z", "a", "Z", "b"]


def test_named_queues_keep_their_places_around_the_rest(app, start_worker, diary):
    for queue in ["last", "other", "first", "2"] * 3:
        app.dispatch(Quick(queue), queue=queue)

    start_worker("tests.worker.sample_jobs", "--queue", "first,2,*,last")
    diary.wait_for("ran", 12)

    assert names_run(diary) == [queue for queue in ["first", "2", "other", "last"] for _ in "123"]


def test_a_backlog_that_comes_due_holds_up_no_other_queue(app, advance, diary, monkeypatch):
    monkeypatch.setattr(queue_scans, "SLICE", 3)
    app.batch(Quick.pending("bulk").on_queue("bulk").delay(60) for _ in range(30))
    app.dispatch(Quick("mail"), queue="mail", delay=60, priority=Priority.URGENT)
    advance(app, 60)

    assert app.flush() == 31
    assert names_run(diary).index("mail") <= 3
