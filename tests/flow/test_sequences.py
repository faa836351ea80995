"""Sequences, one call at a time. `test_sequence_races.py` has several at once."""

import asyncio
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from harness.databases import run_sql
from queuety import Job, JobStateError, OptionError, Priority, WorkflowStateError, job
from tests.chunks.chunked_jobs import Item
from tests.flow.keyed_jobs import Edit, started
from tests.proof.actors import Puppet

on_sqlite = pytest.mark.databases("sqlite")


@dataclass
class Apply(Job, sequence_key=lambda job: job.account):
    account: int

    def handle(self):
        pass


@job(sequence_key=lambda account: account, sequence_on_burial="continue")
async def apply(account: int) -> None:
    pass


@dataclass
class LeftOut(Job, chunk_size=1, middleware=[lambda jobs, call_next: call_next([])]):
    @classmethod
    def handle_many(cls, jobs):
        pass


def undo(state):
    Edit("undo").handle()


def step(state):
    pass


def doomed_step(state):
    Edit("step").handle()
    raise RuntimeError("as asked")


def send(app, value, failures=0, **options):
    return app.dispatch(Edit(value, failures=failures), **{"sequence_key": "a", **options})


def bury_first(app, **options):
    first = send(app, 1, failures=1, max_attempts=1, **options)
    return first, send(app, 2)


def test_order_holds_over_queues_priorities_delays_and_backoff(app, diary, advance):
    send(app, 1, queue="slow", priority=Priority.LOW)
    second = send(app, 2, failures=1, backoff=100)
    third = send(app, 3, delay=200)
    last = send(app, 4, priority=Priority.URGENT)
    send(app, "other", sequence_key="A")

    assert app.flush("default") == 1
    app.flush()
    assert started(diary) == ["other", 1, 2]
    turn = "its turn in the sequence 'a', behind job"
    assert app.job(last.id).waiting_for.startswith(f"{turn} {second.id} (pending)")
    advance(app, 101)
    app.flush()
    assert app.job(last.id).waiting_for.startswith(f"{turn} {third.id} (pending)")
    advance(app, 100)
    app.flush()
    assert started(diary) == ["other", 1, 2, 2, 3, 4]


@pytest.mark.parametrize(("call", "ran"), [("retry", [1, 2]), ("cancel", [2]), ("delete", [2])])
def test_a_buried_job_holds_the_rest_until_somebody_acts(app, diary, advance, call, ran):
    first, second = bury_first(app)
    app.flush()
    advance(app, 1000 * 86400)
    app.purge(0)

    assert app.flush() == 0
    assert f"job {first.id} (buried): retry, cancel or delete" in app.job(second.id).waiting_for
    getattr(app, call)(first.id)
    app.flush()
    assert started(diary) == [1, *ran]


@pytest.mark.parametrize("failures", [0, 1])
def test_expiry_frees_the_next_even_when_it_buries(app, diary, advance, failures):
    first = send(app, 1, failures, delay=0 if failures else 50, backoff=500, expires_after=100)
    send(app, 2)
    app.flush()
    advance(app, 200)

    app.flush()
    assert first.status() == ("buried" if failures else "cancelled")
    assert started(diary) == [1] * failures + [2]
    send(app, 3)
    app.retry(first.id)
    app.flush()
    assert started(diary) == [1] * failures + [2, 3, 1]


def test_retention_purges_only_the_buried_jobs_that_hold_nothing(make_app, diary, advance):
    app = make_app(buried_retention_days=1)
    send(app, "expires", failures=1, backoff=500, expires_after=100)
    send(app, "continues", failures=1, max_attempts=1, sequence_on_burial="continue")
    holder, behind = bury_first(app, keep_for=60)
    for _ in range(3):
        app.flush()
        advance(app, 2 * 86400)

    assert app.purge(0) == 2
    assert app.flush() == 0
    assert [record.id for record in app.jobs()] == [behind.id, holder.id]


def test_a_job_that_freed_its_place_is_retried_at_the_tail(app, diary, advance):
    first, second = bury_first(app, sequence_on_burial="continue")
    app.cancel(second.id)
    send(app, 3, delay=100)
    app.flush()

    app.retry(second.id)
    app.retry(first.id)
    send(app, 4)

    assert app.flush() == 0
    advance(app, 101)
    app.flush()
    assert started(diary) == [1, 3, 2, 1, 4]


def test_a_retried_job_goes_ahead_of_one_that_waits_for_it(app, diary):
    first = send(app, 1, failures=1, max_attempts=1, sequence_on_burial="continue")
    send(app, 3, after=app.dispatch(Edit(2), after=first))
    send(app, 4)
    app.flush()

    app.retry(first.id)

    app.flush()
    assert started(diary) == [1, 1, 2, 3, 4]


@pytest.mark.parametrize("is_grandchild", [False, True])
def test_a_retry_that_would_wait_for_a_cancelled_job_is_refused(app, diary, is_grandchild):
    cancelled = app.dispatch(Edit("parent"))
    parent = app.dispatch(Edit("between"), after=cancelled) if is_grandchild else cancelled
    child = send(app, "child", after=parent)
    cancelled.cancel()
    if is_grandchild:
        app.retry(parent)

    with pytest.raises(JobStateError, match=f"cancelled job, so retry job {cancelled.id} first"):
        app.retry(child)

    send(app, "next")
    app.flush()
    assert started(diary) == ["next"]
    app.retry(cancelled)
    app.retry(child)
    app.flush()
    assert child.status() == "completed"


def test_a_bulk_retry_passes_over_it_unless_it_takes_the_parent_too(app, diary):
    parent = app.dispatch(Edit(1), queue="other")
    send(app, 3, after=send(app, 2, after=parent))
    parent.cancel()

    assert app.retry_jobs(status="cancelled", queue="default") == 0
    assert app.retry_jobs(status="cancelled", handler=app.job(parent).handler) == 3

    app.flush()
    assert started(diary) == [1, 2, 3]


@on_sqlite
def test_a_bulk_retry_that_passes_over_the_parent_passes_over_it_too(app):
    parent = app.dispatch(Edit(1), unique=True)
    send(app, 2, after=parent)
    parent.cancel()
    app.dispatch(Edit(1), unique=True)

    assert app.retry_jobs(status="cancelled", queue="default") == 0


@on_sqlite
def test_a_job_that_is_passed_over_leaves_its_unique_key_to_a_twin(app):
    parent = app.dispatch(Edit(1), queue="other")
    send(app, 2, after=parent, unique="key")
    parent.cancel()
    twin = send(app, 3, unique="key")
    twin.cancel()

    assert app.retry_jobs(status="cancelled", queue="default") == 1
    assert twin.status() == "pending"


def test_no_retry_under_a_cancelled_run_holds_the_sequence(app, diary):
    child = app.workflow("child").then(doomed_step, sequence_key="a", max_attempts=1)
    parent = app.workflow("parent").run_workflow(child).dispatch()
    app.flush()
    parent.cancel()
    [failed_step], [child_run, _] = app.jobs(), app.workflows()

    with pytest.raises(WorkflowStateError, match="is cancelled"):
        app.retry_workflow(child_run.id)
    app.retry(failed_step.id)

    send(app, 2)
    app.flush()
    assert started(diary) == ["step", 2]


def test_cancelling_in_the_middle_or_during_a_run_lets_nothing_overlap(app, diary):
    first, second, _ = (send(app, value) for value in (1, 2, 3))
    worker = Puppet(app, "default")
    app.cancel(second.id)
    app.cancel(first.id)

    assert app.flush() == 0
    worker.report("fail")
    app.flush()
    assert started(diary) == [3]


def test_a_job_that_gains_a_dependant_as_it_runs_frees_that_and_the_next(app, diary):
    first, _ = send(app, 1), send(app, 2)
    worker = Puppet(app, "default")
    app.dispatch(Edit(3), after=first)

    worker.report("succeed")

    app.flush()
    assert started(diary) == [2, 3]


def test_a_completion_whose_claim_was_lost_does_not_free_the_next(app, diary, advance):
    send(app, 1), send(app, 2)
    lost = Puppet(app, "default")
    advance(app, 3600)
    assert app.recover() == 1
    running = Puppet(app, "default")

    lost.report("succeed")

    assert running.job.id == lost.job.id
    assert app.flush() == 0
    running.report("succeed")
    running.report("succeed")  # as after a commit in doubt
    app.flush()
    assert started(diary) == [2]


def test_a_batch_keeps_its_order_and_leaves_nothing_behind(app, diary, database_url):
    app.batch(app.pending(Edit(n, key=str(n % 3))).sequence_key(n % 3) for n in range(12))

    assert app.flush() == 12

    for key in range(3):
        assert started(diary, str(key)) == list(range(key, 12, 3))
    for table in ("sequence_members", "sequence_heads"):
        assert not run_sql(database_url, f"SELECT * FROM queuety_{table}")


def test_a_long_sequence_does_not_stand_in_the_way_of_other_jobs(app, caller):
    send(app, 0, delay=100)
    for value in range(200):
        send(app, value, connection=caller)
    caller.commit()
    other = app.dispatch(Edit("other"))

    assert Puppet(app, "default").job.id == other.id


def test_it_joins_the_callers_transaction(app, caller, diary):
    send(app, "undone", connection=caller)
    caller.rollback()
    send(app, 1, priority=Priority.LOW, connection=caller)
    app.batch([app.pending(Edit(n)).sequence_key("a") for n in (2, 3)], connection=caller)
    caller.commit()

    app.flush()
    assert started(diary) == [1, 2, 3]


def test_any_text_is_a_key_of_its_own(app, diary):
    keys = ["a", "a ", "A", "á", "\0", "\udcff", "'\"\\", "🙂", "x" * 999, "x" * 999 + "y"]
    keys += ["NULL", "null", "%s", "{a,b}", "1", "01", "1.0", "x" * 31, "x" * 32]
    for key in keys:
        send(app, 1, sequence_key=key, delay=100 * (key == "a"))
        send(app, 2, sequence_key=key)

    assert app.flush() == 2 * len(keys) - 2


def test_it_works_beside_limits_and_unique(app, diary, advance):
    limited = {"rate_limit": (1, 100), "concurrency_limits": {"api": 1}}
    for value in (1, 1, 2, 3):
        send(app, value, unique=True, priority=value, **limited)

    for count in (1, 2, 3):
        app.flush()
        assert started(diary) == [1, 2, 3][:count]
        advance(app, 101)


def test_the_order_wins_over_fair_keys(app, diary):
    for value in range(6):
        send(app, value, fair_key="busy" if value < 4 else "quiet")

    app.flush()

    assert started(diary) == list(range(6))


@on_sqlite
def test_every_form_of_the_option_names_the_same_sequence(app, diary):
    app.register("named", len, sequence_key=7)
    first = send(app, 1, sequence_key=7, delay=100)
    Apply(7).dispatch()
    asyncio.run(apply.adispatch(7))
    app.dispatch("named")
    app.pending(Edit(2)).sequence_key("7").sequence_on_burial("hold").dispatch()
    app.chain([Apply(7), Apply(7)]).dispatch()
    batch = app.create_batch([Apply(7)]).dispatch()
    batch.add([Apply(7)])
    app.workflow("run").then(step, sequence_key=7).dispatch()
    app.add_schedule("often", Apply(7), every=3600)
    app.run_schedule("often")

    assert app.flush() == 0
    first.cancel()
    assert app.flush() == 10
    assert app.find_batch(batch.id).finished_at


@on_sqlite
def test_a_worker_adds_the_key_of_a_handler_that_the_dispatcher_did_not_know(app):
    first = send(app, 1, delay=100)
    late = app.dispatch("late")
    app.register("late", len, sequence_key="a")

    assert app.flush() == 0
    first.cancel()
    app.flush()
    assert late.status() == "completed"


@on_sqlite
def test_a_failed_workflow_holds_the_sequence_and_is_retried_at_the_tail(app, diary):
    run = app.workflow("run").then(doomed_step, sequence_key="a", max_attempts=1).dispatch()
    send(app, 2)
    assert app.flush() == 1

    app.retry_workflow(run.id)
    app.flush()

    assert started(diary) == ["step", 2, "step"]


def test_a_job_is_not_held_behind_one_that_left_in_its_transaction(app, diary):
    flow = app.workflow("order").then(step).compensate_with(undo, sequence_key="a")
    flow = flow.then(doomed_step, sequence_key="a", expires_after=datetime(2020, 1, 1, tzinfo=UTC))
    flow.compensate_on_failure().dispatch()
    for n in range(5):  # so that the cycle which writes the second step also claims, and expires it
        app.dispatch(Edit(n, key="other"), priority=Priority.LOW, max_attempts=1)

    app.flush()

    assert started(diary, "") == ["undo"]


def test_a_job_that_is_left_out_of_its_chunk_is_skipped_and_frees_the_next(app, diary):
    first, _ = app.dispatch(LeftOut(), sequence_key="a"), send(app, 2)

    app.flush()

    assert app.job(first.id).note == "a middleware left it out of its chunk"
    assert started(diary) == [2]


def test_cancelling_a_batch_frees_the_places_of_all_its_members(app, diary):
    batch = app.create_batch([app.pending(Edit(n)).sequence_key("a") for n in (1, 2)]).dispatch()
    send(app, 3)
    worker = Puppet(app, "default")

    app.cancel_batch(batch.id)
    worker.report("succeed")

    app.flush()
    assert started(diary) == [3]


def test_the_next_dispatch_repairs_what_an_older_release_deleted(app, diary, database_url):
    first = send(app, 1, delay=100)
    send(app, 2)
    app.flush()
    run_sql(database_url, f"DELETE FROM queuety_jobs WHERE id = {first.id}")

    send(app, 3)

    app.flush()
    assert started(diary) == [2, 3]


@on_sqlite
def test_a_fake_records_it(app):
    with app.fake() as fake:
        Apply(7).dispatch()

    assert ([each.job for each in fake.jobs], app.jobs()) == ([Apply(7)], [])


@on_sqlite
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"debounce_for": 1}, "debounce_for cannot be combined with sequence_key"),
        ({"sequence_key": ""}, "sequence_key must be text that is not empty"),
        ({"sequence_on_burial": "skip"}, "sequence_on_burial must be one of hold, continue"),
        ({"sequence_key": None, "sequence_on_burial": "hold"}, "needs a sequence_key"),
    ],
)
def test_what_cannot_work_is_refused_by_name(app, options, message):
    with pytest.raises(OptionError, match=message):
        send(app, 1, **options)
    assert app.jobs() == []


@on_sqlite
def test_it_is_refused_with_chunks(app):
    with pytest.raises(OptionError, match="sequence_key cannot be combined with handle_many"):
        app.dispatch(Item(1), sequence_key="a")
