"""Jobs that need room in a window, a group and a budget at once."""

import random

import pytest

from queuety import Priority
from queuety.store import waiters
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
