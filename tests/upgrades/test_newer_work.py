"""Work that a newer release wrote is left for a newer worker, whole, and the log says so.

Each test edits a row as that release might have written it. Undoing the edit stands in for a worker
that understands it.
"""

import json

import msgspec
import pytest

from harness.databases import run_sql
from queuety import SchemaError
from queuety.jobs.drafts import Draft
from queuety.jobs.policy import decode_policy
from tests.jobs.samples import Broken, Echo, overwrite
from tests.workflows.steps import first, second

on_sqlite = pytest.mark.databases("sqlite")

NEWER_JOBS = {
    "the option 'hologram'": ("policy", '{"timeout":5.0,"hologram":[1]}'),
    "the option 'cap'": ("policy", '{"backoff":{"delays":"fixed","jitter":0,"cap":9}}'),
    "the owner kind 'saga'": ("owner", "saga:7"),
}
NEWER_PLANS = {
    "the step kind 'teleport'": ('"kind":"delay"', '"kind":"teleport"'),
    "the option 'hologram'": ('"kind":"delay"', '"kind":"delay","hologram":1'),
    "the budget 'fuel'": ('"budgets":{', '"budgets":{"fuel":1,'),
}


def stored(url, column, job):
    return run_sql(url, f"SELECT {column} FROM queuety_jobs WHERE id = {job.id}")[0][0]


def edit(url, table, column, old, new):
    where = f"WHERE {column} LIKE '%{old}%'"
    assert run_sql(url, f"SELECT 1 FROM queuety_{table} {where}")
    run_sql(url, f"UPDATE queuety_{table} SET {column} = REPLACE({column}, '{old}', '{new}')")


def times_said(caplog, unknown):
    lines = [line for line in caplog.messages if line.endswith("is left for a newer worker")]
    return sum(unknown in line for line in lines)


@pytest.mark.parametrize("unknown", NEWER_JOBS)
def test_a_job_is_left_however_long_it_waits(app, database_url, advance, caplog, unknown):
    column, value = NEWER_JOBS[unknown]
    newer, usual = app.dispatch(Echo(1), max_attempts=1), Echo.dispatch(2)
    overwrite(database_url, newer, column, f"'{value}'")

    assert app.flush() == 1
    for _ in range(2):
        advance(app, 7200)
        assert app.flush() == 0

    record = app.job(newer)
    assert (usual.result(), record.status, record.attempts) == (2, "pending", 0)
    assert record.waiting_for.startswith(f"a newer worker, which knows {unknown}")
    assert stored(database_url, column, newer) == value
    assert times_said(caplog, unknown) == 1
    overwrite(database_url, newer, column, "NULL")
    advance(app, 61)
    assert (app.flush(), newer.result()) == (1, 1)


@pytest.mark.parametrize("has_two_limits", [False, True])
@pytest.mark.parametrize("position", [0, 1])
def test_it_holds_up_no_job_that_shares_its_limits(app, database_url, has_two_limits, position):
    jobs = [app.pending(Echo()).concurrency_group("one", 1) for _ in range(4)]
    ids = app.batch([job.rate_limit(100, 1) if has_two_limits else job for job in jobs])
    newer = app.job(ids[position])
    policy = json.loads(stored(database_url, "policy", newer)) | {"hologram": 1}
    overwrite(database_url, newer, "policy", f"'{json.dumps(policy)}'")

    assert app.flush() == 3
    assert app.job(newer).status == "pending"


@on_sqlite
@pytest.mark.parametrize("unknown", NEWER_JOBS)
def test_its_dead_workers_claim_is_left_too(app, database_url, unknown):
    column, value = NEWER_JOBS[unknown]
    newer, usual = Echo.dispatch(), Echo.dispatch()
    run_sql(database_url, "UPDATE queuety_jobs SET state = 4, claim = 1, worker_id = 1")
    overwrite(database_url, newer, column, f"'{value}'")

    assert app.recover() == 1
    assert (newer.status(), usual.status()) == ("processing", "pending")


@on_sqlite
def test_nobody_ends_a_job_whose_owner_would_not_hear_of_it(app, database_url):
    newer = app.dispatch(Broken(), max_attempts=1)
    app.flush()
    overwrite(database_url, newer, "owner", "'saga:7'")

    for change in (app.cancel, app.retry, app.delete):
        with pytest.raises(SchemaError, match=r"the owner kind 'saga'.*upgrade Queuety"):
            change(newer)
    assert app.retry_buried() == 0
    assert newer.status() == "buried"


def test_a_changed_policy_keeps_the_options_that_it_does_not_know():
    text = '{"hologram":[1],"backoff":{"delays":"fixed","jitter":0.0,"cap":9}}'

    changed = msgspec.structs.replace(decode_policy(text), trace="abc").encode()

    assert json.loads(changed) == json.loads(text) | {"trace": "abc"}


@pytest.mark.parametrize("unknown", NEWER_PLANS)
def test_a_run_whose_timer_is_due_is_left(app, database_url, advance, caplog, unknown):
    flow = app.workflow("test").max_transitions(9).delay(60).then(first)
    newer = flow.dispatch()
    edit(database_url, "workflow_runs", "plan", *NEWER_PLANS[unknown])
    usual = flow.dispatch()

    for _ in range(2):
        advance(app, 61)
        app.flush()

    assert (newer.status().status, usual.status().status) == ("waiting", "completed")
    assert newer.status().waiting_for == f"a newer worker, which knows {unknown}"
    assert times_said(caplog, unknown) == 1
    with pytest.raises(SchemaError, match="upgrade Queuety"):
        app.cancel_workflow(newer)
    edit(database_url, "workflow_runs", "plan", *reversed(NEWER_PLANS[unknown]))
    advance(app, 61)
    app.flush()
    assert newer.status().status == "completed"


def test_what_its_jobs_and_signals_bring_is_kept_for_the_newer_worker(app, database_url, advance):
    run = app.workflow("test").then(first).delay(0).wait_for_signal("go").then(second).dispatch()
    change = NEWER_PLANS["the step kind 'teleport'"]
    edit(database_url, "workflow_runs", "plan", *change)
    edit(database_url, "workflow_runs", "progress", '"round":{', '"round":{"hologram":1,')

    assert app.flush() == 1
    app.signal(run, "go", {"by": "editor"})

    assert [step.kind for step in run.status().steps][:2] == ["then", "unknown"]
    edit(database_url, "workflow_runs", "progress", '"hologram":1', '"still_there":1')
    edit(database_url, "workflow_runs", "plan", *reversed(change))
    advance(app, 61)
    assert app.flush() == 1
    assert run.status().status == "completed"
    assert run.status().state["by"] == "editor"


@pytest.mark.parametrize(
    ("column", "old", "new", "unknown"),
    [
        ("timing", '"every":60.0', '"sunrise":1,"every":null', "the option 'sunrise'"),
        ("job", "timeout", "hologram", "the option 'hologram'"),
        ("job", "[]]", "[]" + ",null" * 20 + ",1]", "a job with a field number"),
    ],
)
def test_a_schedules_tick_is_left(app, database_url, advance, caplog, column, old, new, unknown):
    app.add_schedule("newer", Echo("newer"), every=60, timeout=5)
    edit(database_url, "schedules", column, old, new)
    app.add_schedule("usual", Echo("usual"), every=60)
    advance(app, 61)

    assert (app.flush(), app.flush()) == (1, 0)

    assert [one.name for one in app.schedules() if not one.last_job_id] == ["newer"]
    assert times_said(caplog, unknown) == 1
    edit(database_url, "schedules", column, new, old)
    assert app.flush() == 1


@on_sqlite
def test_a_batchs_callback_keeps_its_option_and_is_left(app, database_url, caplog):
    batch = app.create_batch([Echo()]).then(app.pending(Echo("after")).timeout(5)).dispatch()
    edit(database_url, "batches", "callbacks", "timeout", "hologram")

    assert app.flush() == 1

    [callback] = app.jobs(status="pending")
    assert app.find_batch(batch.id).status == "completed"
    assert stored(database_url, "policy", callback) == '{"hologram":5.0}'
    assert times_said(caplog, "the option 'hologram'") == 1


def test_a_stored_draft_keeps_its_positions_and_grows_only_by_empty_fields():
    released = (
        *("handler", "payload", "queue", "priority", "max_attempts", "policy", "delay"),
        *("not_before", "after", "unique_key", "gate", "owner", "branch_token"),
    )
    later = msgspec.structs.fields(Draft)[len(released) :]

    assert Draft.__struct_fields__[: len(released)] == released
    assert all(not one.default for one in later)
