"""Ways to break a worker on purpose, which show that the checker can fail."""

from collections.abc import Sequence
from typing import Any
from unittest.mock import patch

from msgspec.structs import replace

VARIABLE = "CHAOS_SABOTAGE"


def break_the_fence() -> None:
    """Accept an outcome whoever holds the job now."""
    from queuety.store import outcomes, states

    record = outcomes.record

    def record_any(tx: Any, reported: Sequence[Any]) -> Any:
        rows = tx.rows(states.LOCK_JOBS, ids=[outcome.id for outcome in reported])
        claims = {job.id: job.claim for job in (states.JobRow(*row) for row in rows)}
        return record(tx, [replace(each, claim=claims.get(each.id) or 0) for each in reported])

    patch.object(outcomes, "record", record_any).start()


def break_the_limits() -> None:
    """Find room in every gate."""
    patch("queuety.store.gates.Gate.has_room", return_value=True).start()


PARTS = {"fence": break_the_fence, "limits": break_the_limits}
