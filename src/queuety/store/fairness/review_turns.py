"""Where fair keys' turns fall in the one order of a review, which may span gates and queues."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING

from queuety.store.db.transaction import Transaction
from queuety.store.fairness.gate_turns import GateTurns, WaitQueue
from queuety.store.jobs.states import State
from queuety.store.limits.gates import Gate
from queuety.store.limits.waiters import Line, Row

if TYPE_CHECKING:
    from queuety.store.limits.admission import Applicant

# The stages of a priority. Where no keys share a gate, everybody is in the second.
CHOSEN = 0  # so that a job which needs several gates is not last again at each
WAITING = 1
FOLLOWING = 2  # in a wait group, which must not take room from the heads of other groups
ARRIVING = 3


class ReviewTurns:
    def __init__(self, tx: Transaction) -> None:
        self._tx = tx
        self._shared: list[GateTurns] = []
        self._positions: dict[int, tuple[int, int, int]] = {}  # by job id
        # By gate and queue, wherever several fair keys wait.
        self.wait_queues: dict[tuple[str, str], WaitQueue] = {}

    def arrange(
        self, shared: Iterable[Line], heads: Mapping[str, int], applicants: Iterable[Applicant]
    ) -> None:
        """Read the lanes of the lines that keys share. `heads` is by wait group.

        A head has one position, whether it waits or is being claimed. Otherwise two jobs could each
        give way to the other for ever. It is behind those that its group chose before it.
        """
        queues_at = defaultdict(list)
        for gate, queue in shared:
            queues_at[gate].append(queue)
        if not queues_at:
            return
        for gate, queues in queues_at.items():
            self._shared.append(turns := GateTurns(self._tx, gate, queues))
            self.wait_queues.update(
                ((gate, queue), waiting) for queue, waiting in turns.wait_queues.items()
            )
        for each in applicants:
            if each.queue is None or queues_at.keys().isdisjoint(each.needs.gates):
                continue
            if each.held_by is None or (each.held_by, each.queue) in self.wait_queues:
                self._positions[each.place[1]] = ARRIVING, each.place[1], 0
        chosen_at: dict[str, list[int]] = defaultdict(list)
        for (gate, _), waiting in self.wait_queues.items():
            chosen_at[gate] += waiting.state.chosen
            self._positions |= {job_id: (CHOSEN, job_id, 0) for job_id in waiting.state.chosen}
        for gate, head in heads.items():
            self._positions[head] = CHOSEN, max([head, *chosen_at[gate]]), 1

    def position_of(self, job_id: int) -> tuple[int, int, int]:
        return self._positions.get(job_id) or (WAITING, job_id, 0)

    def rows_at(
        self, gate: Gate, queue: str, by_id: Iterator[Row], first_page: int
    ) -> Iterator[Row]:
        """The jobs of a queue that wait at a gate, in turn."""
        if waiting := self.wait_queues.get((gate.key, queue)):
            return self._by_lane(waiting, FOLLOWING if gate.is_wait_group else WAITING, first_page)
        return self._following(by_id) if self.wait_queues and gate.is_wait_group else by_id

    def save(self) -> None:
        for turns in self._shared:
            turns.save()

    def _by_lane(self, waiting: WaitQueue, stage: int, first_page: int) -> Iterator[Row]:
        """Against other queues, all these jobs rank as the oldest of them would."""
        chosen = set(waiting.state.chosen)
        for number, row in enumerate(waiting.in_turn(first_page)):
            if row.id not in chosen:
                self._positions[row.id] = stage, waiting.oldest[row.tier], number
            yield row

    def _following(self, by_id: Iterator[Row]) -> Iterator[Row]:
        for row in by_id:
            if row.state != State.READY:
                self._positions[row.id] = FOLLOWING, row.id, 0
            yield row
