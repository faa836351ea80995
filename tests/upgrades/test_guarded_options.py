"""Options that a worker of 0.1.0 would ignore are refused while one is live, however given."""

import asyncio
from contextlib import closing

import pytest

from harness.databases import connect, run_sql
from queuety import SchemaError
from tests.chunks.chunked_jobs import Item
from tests.secrets.secret_jobs import Charge, authorize
from tests.upgrades.program import Work
from tests.workflows.durable.crash_app import order
from tests.workflows.steps import double

GUARDED = {
    "keep_for": {"keep_for": 60},
    "a list for rate_limit": {"rate_limit": [(1, 1), (5, 60)]},
    "tags": {"tags": {"tenant": 7}},
    "concurrency_limits": {"concurrency_limits": {"api": 1}},
    "fair_key": {"fair_key": "tenant"},
    "sequence_key": {"sequence_key": "account 7"},
    "expires_after": {"expires_after": 60},
}


def step(state):
    pass


@pytest.fixture
def old_worker(app, database_url):
    app.migrate()
    run_sql(
        database_url,
        "INSERT INTO queuety_workers"
        " (id, host, pid, queues, processes, concurrency, started_at, seen_at, expires_at)"
        " VALUES (1, 'old', 7, '[]', 1, 1, 0, 0, 1e12)",
    )


@pytest.mark.usefixtures("old_worker")
@pytest.mark.parametrize("feature", GUARDED)
def test_every_way_to_write_one_is_refused(app, database_url, feature):
    options = GUARDED[feature]
    item = {"handler": "work", **options}
    with closing(connect(database_url)) as caller:
        for write in (
            lambda: app.dispatch(Work("a"), **options),
            lambda: app.dispatch(Work("a"), unique="key", **options),
            lambda: asyncio.run(app.adispatch(Work("a"), **options)),
            lambda: app.batch([Work("a"), item]),
            lambda: app.chain([Work("a"), item]).dispatch(),
            lambda: app.create_batch([item]).dispatch(),
            lambda: app.create_batch([Work("a")]).then(item).dispatch(),
            lambda: app.workflow("run").then(step).then(step, **options).dispatch(),
            lambda: app.add_schedule("hourly", "work", every=3600, **options),
            lambda: app.dispatch(Work("a"), connection=caller, **options),
        ):
            with pytest.raises(SchemaError, match=f"^{feature} cannot be used yet.*pid 7 on old"):
                write()
        caller.commit()

    assert (app.jobs(), app.workflows(), app.schedules()) == ([], [], [])


@pytest.mark.usefixtures("old_worker")
@pytest.mark.parametrize("option", ["debounce_for"])
def test_so_is_an_option_that_only_a_job_on_its_own_takes(app, database_url, option):
    options = {option: 1}
    with closing(connect(database_url)) as caller:
        for write in (
            lambda: app.dispatch(Work("a"), **options),
            lambda: asyncio.run(app.adispatch(Work("a"), **options)),
            lambda: app.batch([Work("a"), {"handler": "work", **options}]),
            lambda: app.add_schedule("hourly", "work", every=3600, **options),
            lambda: app.dispatch(Work("a"), connection=caller, **options),
        ):
            with pytest.raises(SchemaError, match=f"^{option} cannot be used yet.*pid 7 on old"):
                write()
        caller.commit()

    assert (app.jobs(), app.schedules()) == ([], [])


@pytest.mark.usefixtures("old_worker")
def test_a_list_of_one_rate_limit_is_stored_as_that_release_knows_it(app):
    assert app.dispatch(Work("a"), rate_limit=[(1, 60)]).status() == "pending"


@pytest.mark.usefixtures("old_worker")
def test_a_durable_function_is_refused(app):
    with pytest.raises(SchemaError, match=r"^@durable cannot be used yet.*pid 7 on old"):
        order.dispatch("nobody")

    assert (app.jobs(), app.workflows()) == ([], [])


@pytest.mark.usefixtures("old_worker")
def test_a_job_that_runs_in_chunks_is_refused(app):
    with pytest.raises(SchemaError, match=r"^handle_many cannot be used yet"):
        Item.dispatch(1)


@pytest.mark.usefixtures("old_worker")
def test_a_hold_is_refused(app):
    with pytest.raises(SchemaError, match=r"^hold cannot be used yet.*pid 7 on old"):
        app.hold("api", 60)
    assert app.limits() == []


@pytest.mark.usefixtures("old_worker")
def test_a_secret_is_refused(make_app):
    app, charge = make_app(encryption_keys=["A" * 43 + "="]), Charge(7, "4111")
    for write in (
        lambda: app.dispatch(charge),
        lambda: app.dispatch(charge, unique=True),
        lambda: app.batch([Work("a"), charge]),
        lambda: app.workflow("run").then(authorize).dispatch(),
        lambda: app.add_schedule("hourly", charge, every=3600),
    ):
        with pytest.raises(SchemaError, match=r"^a secret cannot be used yet"):
            write()


@pytest.mark.usefixtures("old_worker")
def test_new_ways_to_wait_and_to_answer_are_refused(app):
    several = app.workflow("child").wait_for_signal(["yes", "no"])
    with pytest.raises(SchemaError, match=r"^a list of signals cannot be used yet"):
        app.workflow("run").run_workflow(several).dispatch()
    with pytest.raises(SchemaError, match=r"^on_timeout cannot be used yet"):
        app.workflow("run").wait_for_signal("yes", timeout=1, on_timeout="yes").dispatch()
    run = app.workflow("run").wait_for_signal("yes").dispatch()
    with pytest.raises(SchemaError, match=r"^wait= cannot be used yet"):
        app.signal(run, "yes", wait=run.status().wait_id)

    app.signal(run, "yes", key=1)
    assert [run.status for run in app.workflows()] == ["completed"]


@pytest.mark.usefixtures("old_worker")
def test_a_workflows_hook_is_refused(app):
    with pytest.raises(SchemaError, match=r"^catch, on_cancel or finally_ cannot be used yet"):
        app.workflow("run").then(step).finally_(Work("a")).dispatch()


@pytest.mark.usefixtures("old_worker")
def test_a_shared_budget_is_refused(app):
    with pytest.raises(SchemaError, match=r"^share_budget cannot be used yet"):
        app.workflow("run").run_workflow(app.workflow("c").then(step), share_budget=True).dispatch()


@pytest.mark.usefixtures("old_worker")
def test_settled_items_and_a_childs_version_are_refused(app):
    with pytest.raises(SchemaError, match=r'^mode="settled" cannot be used yet'):
        app.workflow("run").for_each("items", double, mode="settled").dispatch()
    with pytest.raises(SchemaError, match=r"^a child workflow's version cannot be used yet"):
        app.workflow("run").run_workflow(app.workflow("c", version=2).then(step)).dispatch()
    with pytest.raises(SchemaError, match=r"^tags cannot be used yet"):
        app.workflow("run").delay(1).tags(tenant=7).dispatch()
    assert app.workflow("run", version=2).then(step).dispatch().status().version == 2


@pytest.mark.usefixtures("old_worker")
def test_a_stored_schedule_of_a_workflow_is_refused(app):
    with pytest.raises(SchemaError, match=r"^a scheduled workflow cannot be used yet"):
        app.add_schedule("nightly", app.workflow("run").then(step), every=60)
