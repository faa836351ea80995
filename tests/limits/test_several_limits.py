"""Jobs that need room in a window, a group and a budget at once."""

import random

import pytest

from queuety import OptionError, Priority, job
from queuety.store.limits import waiters
from tests.limits.limited_jobs import Named

HOUR = 3600


def both(app, name, tenant="acme", most=1):
    return app.pending(Named(name)).rate_limit(most, HOUR, "api").concurrency_group(tenant, 1)


def test_a_tenant_with_a_full_group_leaves_the_window_to_others(app, hold, advance, ran):
    end = hold(concurrency_group="acme")
    ids = app.batch([*(both(app, number) for number in range(2500)), both(app, "other", "other")])

    app.flush("default")
    assert ran() == ["other"]
    assert "the concurrency limit of group 'acme'" in app.job(ids[-2]).waiting_for
    assert [(found.key, found.waiting) for found in app.limits()] == [("acme", 2500), ("api", 0)]

    end()
    app.flush("default")
    assert "the rate limit 'api'" in app.job(ids[-2]).waiting_for
    assert [(found.key, found.waiting) for found in app.limits()] == [("api", 2500)]
    assert app.limits(count_up_to=100)[0].waiting == 100


def test_a_long_line_is_not_shuffled_between_its_limits(app, hold, advance, ran, monkeypatch):
    end = hold(concurrency_group="acme")
    app.limiter("api", 1, HOUR).acquire()
    app.batch(both(app, number) for number in range(300))
    app.flush("default")
    woken, wake = [], waiters.wake
    monkeypatch.setattr(waiters, "wake", lambda tx, ids: woken.extend(ids) or wake(tx, ids))

    end()
    for _ in range(3):
        advance(app, HOUR + 1)
        app.flush("default")

    assert ran() == [0, 1, 2]
    assert len(woken) < 10


@pytest.mark.parametrize("remove", ["cancel", "bury", "delete"])
def test_the_line_goes_on_without_its_first_job(app, advance, ran, remove):
    ids = [both(app, number).id() for number in range(4)]
    app.flush()

    getattr(app, remove)(ids[1])
    advance(app, HOUR + 1)
    app.flush()

    assert ran() == [0, 2]


def test_a_higher_priority_goes_to_the_front(app, advance, ran):
    for number in range(3):
        both(app, number).dispatch()
    app.flush()
    both(app, "urgent").with_priority(Priority.URGENT).dispatch()

    for _ in range(3):
        app.flush()
        advance(app, HOUR + 1)
    app.flush()

    assert ran() == [0, "urgent", 1, 2]


def test_the_line_goes_on_when_one_of_its_limits_is_removed(make_app, advance, ran):
    app = make_app(queue_cost_budgets={"default": 5})
    for number in range(4):
        app.dispatch(Named(number), rate_limit=(1, HOUR))
    app.flush()

    unbudgeted = make_app(queue_cost_budgets={"default": None})
    for _ in range(4):
        advance(unbudgeted, HOUR + 1)
        unbudgeted.flush()

    assert ran() == [0, 1, 2, 3]


@pytest.mark.parametrize("seed", range(3))
def test_no_room_is_wasted_and_no_job_is_stranded(make_app, advance, ran, rows_kept, seed):
    app, chance = make_app(queue_cost_budgets={"a": 2}), random.Random(seed)
    lines = {"x": [], "y": []}
    for number in range(30):
        key, priority = chance.choice("xy"), chance.randrange(3)
        job = app.dispatch(
            Named(number),
            queue=chance.choice("ab"),
            priority=priority,
            rate_limit=(3, HOUR, key),
            **chance.choice(
                [{}, {"concurrency_group": chance.choice("gh"), "concurrency_limit": 1}]
            ),
        )
        lines[key].append((job, number))

    while any(lines.values()):
        before = len(ran())
        app.flush()
        started = set(ran()[before:])
        for key, line in lines.items():
            assert sum(number in started for _, number in line) == min(3, len(line))
            lines[key] = [(job, number) for job, number in line if number not in started]
            if lines[key]:
                lines[key].pop(chance.randrange(len(lines[key])))[0].cancel()
        advance(app, HOUR + 1)

    app.flush()
    assert rows_kept(app) == 0


def test_a_job_obeys_every_rate_limit_in_a_list(app, advance, ran):
    ids = app.batch(app.pending(Named(n)).rate_limit([(2, 60), (3, HOUR, "api")]) for n in range(5))

    assert app.flush() == 2
    assert "window of 60 s" in app.job(ids[-1]).waiting_for
    advance(app, 61)
    assert app.flush() == 1
    assert "the rate limit 'api' (window of 3600 s)" in app.job(ids[-1]).waiting_for
    advance(app, HOUR)
    app.flush()
    assert ran() == [0, 1, 2, 3, 4]


def test_a_job_waits_for_each_of_its_groups_and_takes_up_none_meanwhile(app, hold, ran):
    end = hold(concurrency_limits={"tenant 7": 1, "model": 2})
    waiting, _ = app.batch(
        app.pending(Named(tenant)).concurrency_limits({"model": 2, f"tenant {tenant}": 1})
        for tenant in (7, 8)
    )

    app.flush("default")
    assert ran() == [8]
    assert "the concurrency limit of group 'tenant 7'" in app.job(waiting).waiting_for
    assert [(found.key, found.used) for found in app.limits()] == [("model", 1), ("tenant 7", 1)]

    end()
    app.flush("default")
    assert ran() == [8, 7]


@pytest.mark.databases("sqlite")
def test_a_limit_that_is_named_twice_counts_once_and_the_tighter_wins(app):
    twice = {"concurrency_group": "a", "concurrency_limit": 5, "concurrency_limits": {"a": 1}}
    for number in range(3):
        app.dispatch(Named(number), rate_limit=[(5, HOUR), (2, HOUR)], **twice)

    assert app.flush() == 2


@pytest.mark.databases("sqlite")
def test_the_budget_of_each_group_applies(make_app):
    app = make_app(group_cost_budgets={"b": 2})
    costly = app.dispatch(Named(1), concurrency_limits={"a": 9, "b": 9}, cost_units=3)

    app.flush()

    assert "the cost budget of group 'b' is 2" in app.job(costly).errors[0].message


@job(rate_limit=[(1, 60), (1, HOUR)], concurrency_limits=lambda tenant: {tenant: 1})
def twice_limited(tenant: str):
    pass


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(("said", "runs"), [(None, 1), ((2, 9), 2), ([(2, 9), (5, 7)], 2)])
@pytest.mark.parametrize("knows_handler", [True, False])
def test_what_a_dispatch_says_replaces_the_handlers_list(app, make_app, said, runs, knows_handler):
    app.register("limited", lambda payload: None, rate_limit=[(1, 60), (1, HOUR)])
    producer = app if knows_handler else make_app()
    for _ in range(3):
        producer.dispatch("limited", rate_limit=said)

    assert app.flush() == runs


@pytest.mark.databases("sqlite")
def test_a_function_declares_several_limits(app):
    app.batch(twice_limited.pending(tenant) for tenant in "ab")

    assert app.flush() == 1
    assert [found.window for found in app.limits()] == [HOUR, 60]
    twice_limited.pending("c").rate_limit([]).dispatch()
    assert app.flush() == 1


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"rate_limit": [(1, 60), 5]}, "the max of rate_limit"),
        ({"rate_limit": [(1, 60), (1,)]}, "or a list of them"),
        ({"rate_limit": [(1, n + 1) for n in range(21)]}, "at most 20 limits"),
        ({"concurrency_limits": 3}, "a dict of each group's name"),
        ({"concurrency_limits": {"": 1}}, "a group of concurrency_limits"),
        ({"concurrency_limits": {"api": 0}}, r"concurrency_limits\['api'\] must be a whole"),
    ],
)
def test_a_bad_list_of_limits_is_refused(app, options, message):
    with pytest.raises(OptionError, match=message):
        app.dispatch(Named(1), **options)
