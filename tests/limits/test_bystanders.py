import pytest
from sqlalchemy import text

from tests.limits.limited_jobs import Named

LOCK_GATE = text("SELECT gate FROM queuety_gates WHERE gate = 'window/3600:busy' FOR UPDATE")


@pytest.mark.databases("postgresql", "mysql")
def test_tidying_some_limits_does_not_wait_for_whoever_holds_another(make_app, ran):
    other = make_app()
    other.limiter("busy", 1, 3600).acquire()
    other.dispatch(Named("free"), concurrency_group="g", concurrency_limit=1)
    budgeted = make_app(database_timeout=3, queue_cost_budgets={"a": 1, "b": 1, "default": 1})

    other._core.store.write(lambda tx: tx.rows(LOCK_GATE) and budgeted.flush())

    assert ran() == ["free"]
