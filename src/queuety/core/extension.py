"""How batches, schedules and workflows take part in what lies below them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Protocol, TypeAlias

from queuety.jobs.handlers import Handler
from queuety.jobs.job import Job

if TYPE_CHECKING:
    from queuety.core import Core
    from queuety.store.db.transaction import Transaction
    from queuety.store.jobs.state_change import StateChange
    from queuety.store.jobs.states import JobRow

Task: TypeAlias = Callable[[], float]  # does a slice of work, and gives the seconds until its next


class Extension(Protocol):
    """Something that is built on jobs. The app gives the core one of each.

    Each method imports what it needs when it is called, so that what is not used costs nothing.
    """

    owner_kinds: Collection[str] = ()  # a job's `owner` is "kind:id", and these kinds are ours

    def observe(
        self, tx: Transaction, kind: str, changes: Mapping[int, Sequence[StateChange]]
    ) -> None:
        """Act on what became of our jobs, by their owner's id, in the transaction that did it."""
        return

    def step_names(self, tx: Transaction, jobs: Sequence[JobRow]) -> Mapping[int, str]:
        """For those of these jobs that are steps of ours, by id, the `step` of their items."""
        return {}

    def tasks(self, core: Core, burst: bool) -> Sequence[Task]:
        """Maintenance that leads to jobs. A burst or a flush does it once more before it ends."""
        return ()

    def handler(self, name: str, roots: Collection[str]) -> Handler | type[Job] | None:
        """The handler of that name, if the name is one of ours."""
        return None
