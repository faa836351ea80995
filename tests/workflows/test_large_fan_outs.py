"""Jobs that are cancelled in slices must not start while they wait for their slice."""

import pytest

from queuety import Bury, current_job
from tests.jobs.samples import Echo
from tests.workflows.steps import call, calls, double

ITEMS = list(range(300))


@pytest.fixture(autouse=True)
def _small_slices(monkeypatch):
    monkeypatch.setattr("queuety.store.jobs.bulk_cancel.SLICE", 10)


def spend_on_item(state, item):
    call(item)
    current_job().spend(1000)


def give_up(state, item):
    call(item)
    raise Bury("no")


@pytest.mark.parametrize(
    ("step", "mode", "status"),
    [
        (spend_on_item, "all", "failed"),
        (give_up, "all", "failed"),
        (double, "first_success", "completed"),
    ],
)
def test_no_item_is_claimed_once_the_step_is_decided(app, flow, finish, step, mode, status):
    # Last attempts are claimed one at a time, so none is in hand when the first one ends.
    flow.for_each("items", step, mode=mode, max_attempts=1).max_cost_units(1000)
    run = finish(flow, items=ITEMS)

    assert (run.status, calls) == (status, [0])
    assert app.stats()["cancelled"] == len(ITEMS) - 1


def test_the_jobs_of_a_retry_are_not_taken_for_the_cancelled_ones(app, flow):
    run = flow.for_each("items", double, "out").dispatch({"items": ITEMS})
    app.cancel(app.jobs(limit=1)[0])
    app.retry_workflow(run)
    app.flush()

    assert (run.status().status, calls) == ("completed", ITEMS)


def test_a_cancelled_batch_starts_no_member_if_its_canceller_dies(app, monkeypatch):
    batch = app.create_batch(Echo(item) for item in ITEMS).dispatch()
    with monkeypatch.context() as dying:
        dying.setattr("queuety.store.jobs.bulk_cancel.continue_bulk_cancels", lambda store: False)
        batch.cancel()

    assert app.flush() == 0
    assert batch.status().cancelled == len(ITEMS)
