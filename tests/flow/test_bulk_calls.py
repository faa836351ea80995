"""Bulk calls on jobs that wait for a sequence, a hold or a chunk, with fair keys and expiry."""

import pytest

from tests.chunks.chunked_jobs import Item
from tests.flow.keyed_jobs import Edit, started

CHOSEN = {"tags": {"chosen": 1}}


@pytest.fixture
def waiting(app, diary):
    """The first job of each kind is chosen."""
    app.hold("API", 600)
    common = {"fair_key": "tenant", "expires_after": 7200}
    app.dispatch(Edit("first"), sequence_key="a", delay=600, **common, **CHOSEN)
    app.dispatch(Edit("second"), sequence_key="a", **common)
    app.dispatch(Edit("held"), concurrency_group="API", **common, **CHOSEN)
    app.dispatch(Edit("also held"), concurrency_group="API", **common)
    app.dispatch(Item(1), **common, **CHOSEN)
    app.dispatch(Item(2), **common)
    assert app.flush() == 0


def chunks(diary):
    return [entry.numbers for entry in diary.entries("chunk")]


@pytest.mark.parametrize("call", ["cancel_jobs", "delete_jobs"])
def test_the_rest_go_on_without_those_removed(app, diary, advance, waiting, call):
    assert getattr(app, call)(**CHOSEN) == 3

    assert (app.flush(), started(diary)) == (1, ["second"])
    advance(app, 3601)
    app.flush()
    assert (started(diary), chunks(diary)) == (["second", "also held"], [[2]])


def test_retried_jobs_wait_as_before_and_no_longer_expire(app, diary, advance, waiting):
    app.cancel_jobs(**CHOSEN)
    assert app.retry_jobs(status="cancelled", **CHOSEN) == 3

    assert (app.flush(), started(diary)) == (2, ["second", "first"])
    advance(app, 7201)
    app.flush()
    assert (started(diary)[2:], chunks(diary)) == (["held"], [[1]])


def test_moved_jobs_keep_their_order_their_hold_and_their_expiry(app, diary, advance, waiting):
    assert app.update_jobs(**CHOSEN, to_queue="other", to_priority="low", to_delay=0) == 3

    assert app.flush("default") == 0
    assert (app.flush(), started(diary)) == (2, ["first", "second"])
    advance(app, 7201)
    assert (app.flush(), app.count_jobs(status="cancelled")) == (0, 4)
