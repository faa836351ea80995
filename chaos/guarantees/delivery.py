"""Jobs that succeed, fail and overrun. The rules for all jobs, in `checker.py`, cover them."""

from collections.abc import Sequence
from typing import Any
from unittest.mock import patch

from msgspec.structs import replace

from chaos.evidence import BURIED, COMPLETED
from chaos.guarantee import Guarantee, Kind, batch_of
from chaos.jobs import Awaited, Doomed, Flaky, Plain, Slow


class Once(Slow):
    tries = 1


class Overrunning(Slow):
    tries = 1
    timeout = 0.05


def break_the_fence() -> None:
    """Accept an outcome whoever holds the job now."""
    from queuety.store.jobs import outcomes, states

    record = outcomes.record

    def record_any(tx: Any, reported: Sequence[Any]) -> Any:
        rows = tx.rows(states.LOCK_JOBS, ids=[outcome.id for outcome in reported])
        claims = {job.id: job.claim for job in (states.JobRow(*row) for row in rows)}
        return record(tx, [replace(each, claim=claims.get(each.id) or 0) for each in reported])

    patch.object(outcomes, "record", record_any).start()


GUARANTEE = Guarantee(
    kinds={
        "plain": Kind(2, 150, batch_of(Plain)),
        "single": Kind(4, 1, lambda app, keys: app.dispatch(Plain(keys[0]))),
        "slow": Kind(1, 1, lambda app, keys: app.dispatch(Slow(keys[0], 0.1))),
        "async": Kind(1, 5, batch_of(Awaited)),
        "once": Kind(1, 4, batch_of(Once), ends=(COMPLETED, BURIED), starts_once=True),
        "flaky": Kind(1, 3, batch_of(Flaky), failures=1),
        "doomed": Kind(1, 1, batch_of(Doomed), ends=(BURIED,), failures=2, has_hook=True),
        "overrunning": Kind(
            0.3, 1, batch_of(lambda key: Overrunning(key, 30)), ends=(BURIED,), starts_once=True
        ),
    },
    breaks={"fence": break_the_fence},
)
