from dataclasses import dataclass

import pytest

from queuety import ConfigurationError, Job, OptionError, Queuety
from tests.limits.limited_jobs import Named


@dataclass
class ForTenant(Named):
    tenant: str
    concurrency_limit = 1

    @property
    def concurrency_group(self):
        return self.tenant


def test_a_full_group_holds_only_its_own_jobs(app, hold, ran):
    end = hold(concurrency_group="acme")  # it has no limit of its own, and still counts
    held = ForTenant.dispatch("held", "acme")
    ForTenant.dispatch("other tenant", "Acme")
    Named.dispatch("no group")

    assert app.flush("default") == 2
    assert (app.job(held).status, app.job(held).attempts) == ("pending", 0)
    assert "the concurrency limit of group 'acme'" in app.job(held).waiting_for
    [group] = app.limits()
    assert (group.kind, group.key, group.used, group.limit, group.waiting) == (
        ("group", "acme", 1, 1, 1)
    )

    end()
    app.flush("default")
    assert ran() == ["other tenant", "no group", "held"]


@dataclass
class Failing(Job):
    backoff = 3600

    def handle(self):
        raise ConnectionError


def test_a_job_in_backoff_does_not_hold_its_place(app, ran):
    for job in (Failing(), Named("next")):
        app.dispatch(job, concurrency_group="one", concurrency_limit=1)

    app.flush()

    assert ran() == ["next"]


def test_the_first_in_line_reserves_room_in_a_budget(app, hold, ran):
    end = hold({"group_cost_budgets": {"pool": 5}}, concurrency_group="pool", cost_units=2)
    for name, cost in [("fits", 3), ("costly", 4), ("cheap", 1)]:
        last = app.dispatch(Named(name), concurrency_group="pool", cost_units=cost)

    app.flush("default")
    assert ran() == ["fits"]
    assert "the cost budget of group 'pool'" in app.job(last).waiting_for

    end()
    app.flush("default")
    assert ran() == ["fits", "costly", "cheap"]


def test_a_job_that_costs_more_than_its_budget_is_buried(make_app, ran):
    app = make_app(queue_cost_budgets={"default": 3})
    job = app.dispatch(Named("huge"), cost_units=4)
    app.dispatch(Named("whole"), cost_units=3)

    app.flush()

    record = app.job(job)
    assert (ran(), record.status, record.attempts) == (["whole"], "buried", 0)
    assert record.errors[0].message == "it costs 4, and the cost budget of queue 'default' is 3"


def test_the_last_worker_started_with_a_budget_sets_it(app, make_app, hold, ran):
    hold({"group_cost_budgets": {"pool": 3}}, concurrency_group="pool", cost_units=3)
    jobs = [app.dispatch(Named(n), concurrency_group="pool", cost_units=n) for n in (1, 2, 3)]

    assert app.flush("default") == 0  # it was given none, and obeys the stored one
    assert make_app(group_cost_budgets={"pool": 4}).flush("default") == 1
    assert make_app(group_cost_budgets={"pool": None}).flush("default") == 2
    assert [job.status() for job in jobs] == ["completed"] * 3


@pytest.mark.databases("sqlite")
@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"rate_limit": (0, 60)}, "the max of rate_limit"),
        ({"rate_limit": (5, -1)}, "the window of rate_limit"),
        ({"rate_limit": "5/m"}, r"rate_limit must be \(max, window\)"),
        ({"concurrency_limit": 2}, "concurrency_limit needs a concurrency_group"),
        ({"concurrency_group": "g", "concurrency_limit": 0}, "concurrency_limit must be"),
        ({"concurrency_group": " "}, "concurrency_group must be"),
        ({"cost_units": -1}, "cost_units must be"),
    ],
)
def test_a_bad_limit_is_refused_at_dispatch(app, options, complaint):
    with pytest.raises(OptionError, match=complaint):
        app.dispatch(Named("bad"), **options)

    assert app.jobs() == []


@pytest.mark.parametrize("budgets", [{"mail": 0}, {"mail": "ten"}, [10]])
def test_a_bad_budget_is_refused_at_once(tmp_path, budgets):
    with pytest.raises(ConfigurationError, match="queue_cost_budgets"):
        Queuety(tmp_path / "queue.db", queue_cost_budgets=budgets)
