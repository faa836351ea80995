"""Running a turn as a job."""

from __future__ import annotations

import logging
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Raw

from queuety.errors import Bury
from queuety.jobs.context import current_job
from queuety.jobs.handlers import Handler, HandlerCall
from queuety.jobs.options import CheckedOptions
from queuety.jobs.outages import deferred_by_outage
from queuety.jobs.owners import owner_of_current_job
from queuety.workflows.durable.definition import Definition, find_definition
from queuety.workflows.durable.replay.cache import replays
from queuety.workflows.durable.replay.replay import Overrun, Replay
from queuety.workflows.durable.turns import Report, Turn, Verdict
from queuety.workflows.prefixes import TURN_PREFIX

if TYPE_CHECKING:
    from queuety.core import Core

logger = logging.getLogger("queuety.worker")

_decode_turn = msgspec.json.Decoder(Turn).decode
_encode = msgspec.json.Encoder().encode


@dataclass
class _TurnCall(HandlerCall):
    turn: Turn = field(repr=False)


class TurnHandler(Handler):
    is_async = False  # with no event loop at hand, the function cannot leave work on one

    def __init__(self, name: str, roots: Collection[str]) -> None:
        self.name = name
        self._roots = roots
        self._definition()

    def restore(self, payload: str) -> _TurnCall:
        turn = _decode_turn(payload)
        return _TurnCall(self.name, {"workflow": turn.workflow}, turn)

    def options(self, job: object) -> CheckedOptions:
        return {}  # they were read when the run was dispatched

    def middleware(self, job: object) -> Sequence[object]:
        return ()

    def call(self, job: _TurnCall) -> Report:
        turn, definition = job.turn, self._definition()
        if (owner := owner_of_current_job("workflow")) is None:
            raise Bury(f"{self.name} is a durable function, and runs only as a workflow")
        if definition.version < turn.version:
            return Report(Verdict.TOO_OLD)
        core = owner[0]._core
        replay = _cached(turn, definition) or Replay(core, definition, turn, _arguments(core, turn))
        try:
            try:
                report = replay.advance(_entries(core, turn, replay.length))
            except Overrun as overrun:
                replay = Replay(core, definition, turn, _arguments(core, turn))
                report = replay.advance(_entries(core, turn, 0), overrun.unheard)
            attempt: Any = current_job()
            attempt.raise_if_stopped()  # the function may have caught that, and gone astray
        except BaseException:
            replay.tasks.close()
            raise
        if report.verdict is Verdict.PARKED:
            replays.put(turn, replay)
        else:
            replay.tasks.close()
        if report.verdict is Verdict.DIVERGED and report.failure:
            logger.warning("Run %d cannot go on: %s", turn.workflow, report.failure.message)
        return report

    def encode_result(self, result: object, max_bytes: int) -> str:
        return _encode(result).decode()  # each part was checked, and the whole is never stored

    def _definition(self) -> Definition:
        return find_definition(self.name.removeprefix(TURN_PREFIX), self._roots)


def _cached(turn: Turn, definition: Definition) -> Replay | None:
    replay = replays.take(turn)
    if replay and (replay.definition is not definition or replay.length > turn.length):
        replay.tasks.close()
        return None
    return replay


def _arguments(core: Core, turn: Turn) -> str:
    if turn.arguments:
        return str(turn.arguments, "utf-8")
    from queuety.store.orchestration import runs

    with deferred_by_outage():
        row = core.store.read(runs.whole, turn.workflow)
    if row is None:
        raise Bury(f"workflow run {turn.workflow} has been purged")
    return row.state or "{}"


def _entries(core: Core, turn: Turn, first: int) -> list[Raw]:
    """The history from the entry numbered `first`."""
    paged = turn.length - len(turn.recent)
    if first >= paged:
        return turn.recent[first - paged :]
    from queuety.store.orchestration import histories

    with deferred_by_outage():
        return core.store.read(histories.between, turn.workflow, first, paged) + turn.recent
