"""Sequences. Both producers add to one, with jobs that fail, expire or are on another queue."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from itertools import permutations
from math import inf
from unittest.mock import patch

from chaos.evidence import BURIED, CANCELLED, CLOCK_ROUNDING, COMPLETED, Evidence, crowds, names
from chaos.guarantee import Breaches, Guarantee, Kind, shared_key
from chaos.jobs import Doomed, Flaky, Plain, Slow, position_of, unit_of
from chaos.log import note
from queuety import Queuety

ENDS = (COMPLETED, COMPLETED, BURIED, CANCELLED, COMPLETED)  # by position


def _sequence_for(key: str) -> str:
    sequence = shared_key("account", among=2)
    note("sequence", unit_of(key), sequence)
    return sequence


def _mixed(app: Queuety, keys: list[str]) -> None:
    sequence, soon = _sequence_for(keys[0]), datetime.now(UTC) + timedelta(seconds=0.3)
    jobs = [
        app.pending(Slow(keys[0])),
        app.pending(Flaky(keys[1])).with_priority("high"),
        app.pending(Doomed(keys[2])).sequence_on_burial("continue"),
        app.pending(Plain(keys[3])).delay(60).expires_after(soon),
        app.pending(Slow(keys[4])).on_queue("other"),
    ]
    app.batch(job.sequence_key(sequence) for job in jobs)


def _appended(app: Queuety, keys: list[str]) -> None:
    app.dispatch(Slow(keys[0]), sequence_key=_sequence_for(keys[0]), priority="high")


def a_sequence_runs_in_order(evidence: Evidence) -> Breaches:
    sequences = defaultdict(list)
    for entry in evidence.notes["sequence"]:
        keys = (f"{entry.key}/{position}" for position in range(evidence.offered[entry.key]))
        sequences[entry.detail] += filter(evidence.row, keys)
    for keys in sequences.values():
        for key in keys:
            if evidence.state(key) != ENDS[position_of(key)]:
                yield f"{key} is in state {evidence.state(key)}"
        for crowd in crowds(evidence.live_runs(*keys)):
            if len(crowd) > 1:
                yield f"{names(crowd)} ran at once"
        for before, after in permutations(keys, 2):
            if (runs := evidence.runs.get(after)) and _was_dispatched_first(
                evidence, before, after
            ):
                ended_at = (evidence.rows[before][0].finished_at or inf) - CLOCK_ROUNDING
                seen_at = [run.last_seen for run in evidence.live_runs(before)]
                if runs[0].start < max([ended_at, *seen_at]):
                    yield f"{after} started before {before} had ended"


def _was_dispatched_first(evidence: Evidence, key: str, other: str) -> bool:
    if unit_of(key) == unit_of(other):
        return position_of(key) < position_of(other)
    return evidence.acknowledged.get(unit_of(key), inf) < evidence.offered_at[unit_of(other)]


def break_sequences() -> None:
    """Let a job into a claim whoever is in front of it."""
    patch("queuety.store.jobs.claim._hold_out_of_turn", return_value=set()).start()


GUARANTEE = Guarantee(
    kinds={
        "sequenced": Kind(0.7, len(ENDS), _mixed, ENDS, 2, has_hook=True, may_not_run=True),
        "appended": Kind(1.5, 1, _appended),
    },
    rules=[a_sequence_runs_in_order],
    breaks={"sequences": break_sequences},
    leftovers={
        "members of sequences": "queuety_sequence_members",
        "heads of sequences": "queuety_sequence_heads",
    },
)
