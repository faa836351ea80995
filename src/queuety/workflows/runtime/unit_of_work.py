"""The runs that one transaction is working on. Their changes are gathered, and written together."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from queuety.errors import WorkflowNotFound
from queuety.jobs.drafts import Draft
from queuety.store.db.transaction import Transaction
from queuety.store.jobs import bulk_cancel
from queuety.store.jobs.bulk_cancel import CancelScope
from queuety.store.jobs.enqueue import enqueue_follow_ups
from queuety.store.orchestration import run_details, run_search, runs
from queuety.store.orchestration.run_details import EventRow
from queuety.store.orchestration.runs import RunRow
from queuety.workflows.durable.progress import DurableProgress
from queuety.workflows.plan import Kind, Plan
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime import hooks
from queuety.workflows.runtime.run import SMALL_STATE, Progress, RunFailure, RunState

JOBS_AT_ONCE = 2000
NOT_AWAITED = "its workflow no longer waits for it"


class UnitOfWork:
    def __init__(self, tx: Transaction) -> None:
        self.tx = tx
        self.to_advance: dict[int, RunState] = {}
        self.stray_jobs: list[int] = []
        self._loaded: dict[int, RunState] = {}
        self._changed: dict[int, RunState] = {}
        self._large_states: dict[int, str] = {}
        self._changed_states: set[int] = set()
        self._spent_outputs: set[int] = set()
        self._events: list[tuple[EventRow, Draft | None]] = []
        self._bulk_cancels: list[tuple[str, CancelScope, str]] = []
        self._cancels: list[tuple[str, Collection[int], str]] = []

    def open(self, run_ids: Collection[int]) -> list[RunState]:
        """Lock runs. A family's root comes first, so parents and children never deadlock."""
        self.relatives({*run_ids, *runs.roots_of(self.tx, run_ids)})
        return self.relatives([run_id for run_id in run_ids if run_id in self._loaded])

    def open_one(self, run_id: int) -> RunState:
        for run in self.open([run_id]):
            return run
        raise WorkflowNotFound(f"there is no workflow run {run_id}")

    def relatives(self, run_ids: Collection[int]) -> list[RunState]:
        """Runs whose root is locked already. One that has been purged is left out."""
        rows = runs.lock(self.tx, [one for one in run_ids if one not in self._loaded])
        self._loaded |= {row.id: RunState(row) for row in rows}
        for row in rows:
            self._find_payer(self._loaded[row.id])
        return [self._loaded[run_id] for run_id in run_ids if run_id in self._loaded]

    def start(self, plan: Plan, state: str, key_digest: str | None) -> RunState:
        row = self._new_row(plan, plan.encode(), None)
        runs.add(self.tx, row, key_digest)
        run_search.add_tags(self.tx, [row.id], plan.tags)
        return self._adopt(row, state)

    def start_children(self, parent: RunState, plan: Plan, states: Sequence[str]) -> list[RunState]:
        # A child that undoes must not be stopped by the budget that its parent has spent.
        if (parent.step.share_budget or parent.payer) and not parent.has_ended:
            plan = replace(plan, spends_from_parent=True)
        text = plan.encode()
        rows = [self._new_row(plan, text, parent) for _ in states]
        runs.add_children(self.tx, parent.id, rows)
        run_search.add_tags(self.tx, [row.id for row in rows], plan.tags)
        return [self._adopt(row, state) for row, state in zip(rows, states, strict=True)]

    def touch(self, run: RunState) -> None:
        """The run has changed, and may be able to go on."""
        self.to_advance[run.id] = self._changed[run.id] = run
        if run.payer:
            self.touch(run.payer)

    def note(
        self,
        run: RunState,
        event: str,
        detail: str | None = None,
        *,
        step: str | None = None,
        job_id: int | None = None,
        new_job: Draft | None = None,
    ) -> None:
        """Add to the timeline. `new_job` is one of the run's, which has no id yet."""
        self._events.append((EventRow(run.id, event, step, detail, job_id), new_job))

    def cancel_jobs(self, run: RunState, scope: CancelScope, note: str) -> None:
        """Cancel the jobs that the run had before this transaction."""
        self._bulk_cancels.append((run.owner, scope, note))

    def cancel_some_jobs(self, run: RunState, job_ids: Collection[int], note: str) -> None:
        self._cancels.append((run.owner, job_ids, note))

    def state_text(self, run: RunState) -> str:
        if run.row.state is None and run.id not in self._large_states:
            self._large_states[run.id] = runs.large_state(self.tx, run.id)
        return run.row.state or self._large_states[run.id]

    def state(self, run: RunState) -> dict[str, Any]:
        state: dict[str, Any] = msgspec.json.decode(self.state_text(run))
        return state

    def merge(self, run: RunState, changes: dict[str, Any]) -> None:
        if changes:
            encoded = msgspec.json.encode(self.state(run) | changes)
            self.check_size(run, len(encoded))
            self._set_state(run, encoded.decode(), len(encoded))

    def check_size(self, run: RunState, size: int) -> None:
        run.check("state_bytes", size)
        if size > (most := self.tx.store.settings.max_payload_bytes):
            raise RunFailure(f"max_payload_bytes is {most}, and the run's state needs {size}")

    def room(self, run: RunState) -> int:
        """How large the run's state may be."""
        most = self.tx.store.settings.max_payload_bytes
        return min(most, run.limit("state_bytes") or most)

    def outputs(self, run: RunState) -> dict[int, str]:
        """What the round's branches have returned, in their order."""
        found = dict(run.outputs)
        if run.round.has_stored_outputs:
            for entries in run_details.outputs_of(self.tx, run.id):
                found |= msgspec.json.decode(entries, type=dict[int, str])
        return dict(sorted(found.items()))

    def editable_outputs(self, run: RunState) -> dict[int, str]:
        """`outputs`, as a dict that will be saved in place of those stored."""
        if run.round.has_stored_outputs:
            run.outputs, run.round.has_stored_outputs = self.outputs(run), False
            self._spent_outputs.add(run.id)
        return run.outputs

    def drop_outputs(self, run: RunState) -> None:
        if run.round.has_stored_outputs:
            self._spent_outputs.add(run.id)
        run.outputs, run.round.has_stored_outputs, run.round.output_bytes = {}, False, 0

    def save(self) -> None:
        tx, changed = self.tx, self._changed.values()
        self._save_outputs()
        hook_jobs = [job for run in changed for job in hooks.take_due(run)]
        large = {one: self._large_states[one] for one in self._changed_states}
        runs.save(tx, [run.to_row(tx.now) for run in changed], large)
        owed = [bulk_cancel.prepare(tx, *cancel) for cancel in self._bulk_cancels]
        new_jobs = [job for run in changed for job in run.new_jobs] + hook_jobs
        job_ids: list[int] = []
        for start in range(0, len(new_jobs), JOBS_AT_ONCE):
            job_ids += enqueue_follow_ups(tx, new_jobs[start : start + JOBS_AT_ONCE]).ids
        self._save_events(dict(zip(map(id, new_jobs), job_ids, strict=True)))
        # Last, because a cancellation comes back to its run, which must be up to date by then.
        bulk_cancel.cancel_held(tx, self.stray_jobs, NOT_AWAITED)
        for owner, unwanted, note in self._cancels:
            bulk_cancel.cancel_some(tx, owner, unwanted, note)
        for cancel in owed:
            bulk_cancel.carry_out(tx, cancel)

    def _find_payer(self, run: RunState) -> None:
        if run.plan.spends_from_parent and run.row.parent_id:
            run.payer = next(iter(self.relatives([run.row.parent_id])), None)

    def _save_events(self, job_ids: dict[int, int]) -> None:
        """`job_ids` is by the identity of each draft that was written."""
        rows = (
            event._replace(job_id=job_ids.get(id(job))) if job else event
            for event, job in self._events
        )
        run_details.add_events(self.tx, rows)

    def _save_outputs(self) -> None:
        run_details.drop_outputs(self.tx, self._spent_outputs)
        entries = {}
        for run in self._changed.values():
            if run.outputs:
                entries[run.id] = msgspec.json.encode(run.outputs).decode()
                run.round.has_stored_outputs = True
        run_details.add_outputs(self.tx, entries)

    def _set_state(self, run: RunState, text: str, size: int) -> None:
        run.row.state_bytes = size
        run.row.state = text if size <= SMALL_STATE else None
        if size > SMALL_STATE:
            self._large_states[run.id] = text
            self._changed_states.add(run.id)

    def _new_row(self, plan: Plan, plan_text: str, parent: RunState | None) -> RunRow:
        progress = Progress(deadline=plan.within and self.tx.now + plan.within)
        if plan.steps[0].kind is Kind.DURABLE:
            progress.durable = DurableProgress()
        return RunRow(
            id=0,
            name=plan.name,
            status=WorkflowStatus.RUNNING.value,
            parent_id=parent.id if parent else None,
            root_id=(parent.row.root_id or parent.id) if parent else None,
            created_at=self.tx.now,
            state_bytes=0,
            progress=msgspec.json.encode(progress).decode(),
            plan=plan_text,
            state=None,
        )

    def _adopt(self, row: RunRow, state: str) -> RunState:
        run = self._loaded[row.id] = RunState(row)
        run.is_new = True
        self._find_payer(run)
        self._set_state(run, state, len(state.encode()))
        self.note(run, "started")
        self.touch(run)
        return run
