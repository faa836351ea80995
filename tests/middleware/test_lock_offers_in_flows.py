"""Offered locks among workflows, sequences and batches, with real workers."""

from itertools import pairwise

import pytest

from harness.waiting import wait_until
from tests.middleware import offered_flows
from tests.middleware.locked_jobs import Order, Refund
from tests.middleware.offered_flows import Ship, ShipOrFail, order_twice
from tests.middleware.test_lock_offers import ENOUGH_TO_LEARN, teach

LOCK = "lock:a/order 100"


@pytest.fixture
def orders(app, start_worker, diary):
    """Gives the orders that have run since a worker learned to offer them their locks."""
    start_worker(offered_flows, "--concurrency=3")
    teach(app, diary)
    return lambda: diary.entries("order")[ENOUGH_TO_LEARN:]


@pytest.fixture
def holder(app, orders, diary):
    """A job that has the lock on offer, and never asks for it."""
    job = app.dispatch(Order("a", 100, waits_for="ever"))
    assert diary.wait_for("waiting")[0].offered == [LOCK]
    return job


def wait_until_put_off(app, job):
    wait_until(lambda: "on offer" in (app.job(job).waiting_for or ""))


@pytest.mark.parametrize("step", [Ship, ShipOrFail])
def test_a_step_waits_out_an_offer_on_its_only_attempt(app, holder, diary, step):
    run = app.workflow("shipping").then(step).max_cost_units(1).dispatch()
    wait_until(lambda: "on offer" in (run.status().waiting_for or ""))
    assert diary.entries("shipped") == []

    holder.cancel()

    assert run.result(timeout=60) == {"shipped": True}
    assert len(diary.entries("shipped")) == 1


def test_the_steps_of_a_durable_function_take_their_lock_in_turn(app, orders):
    assert order_twice.dispatch(100).result(timeout=60) == "done"

    assert orders()[0].offered == [LOCK]
    assert len(orders()) == 3
    assert all(a.at <= b.since for a, b in pairwise(orders()))
    assert app.limits() == []


def test_a_sequence_of_twins_hands_its_lock_on(app, orders):
    jobs = [app.dispatch(Order("a", 100), sequence_key="a") for _ in range(5)]

    jobs[-1].result(timeout=60)

    assert [each.offered for each in orders()] == [[LOCK]] * 5
    assert app.limits() == []


def test_a_twin_that_is_put_off_keeps_its_place_in_its_sequence(app, holder, orders):
    twin, last = (app.dispatch(Refund("a", n), sequence_key="a") for n in (100, 101))
    wait_until_put_off(app, twin)
    app.dispatch(Refund("a", 102)).result(timeout=60)

    holder.cancel()

    last.result(timeout=60)
    assert [each.number for each in orders()] == [102, 100, 101]
    assert app.job(twin).attempts == 1


def test_a_twin_that_is_put_off_counts_once_in_its_batch(app, holder, orders):
    batch = app.create_batch([Refund("a", 100)]).then(Refund("a", 101)).dispatch()
    wait_until_put_off(app, holder.id + 1)

    holder.cancel()

    wait_until(lambda: len(orders()) == 2)
    assert [each.number for each in orders()] == [100, 101]
    record = app.find_batch(batch.id)
    assert (record.status, record.total, record.completed) == ("completed", 1, 1)
