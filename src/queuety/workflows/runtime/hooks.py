"""Enqueueing each hook of a run once."""

from __future__ import annotations

from msgspec.structs import replace

from queuety.jobs.drafts import Draft
from queuety.workflows.prefixes import HOOK_OWNER_KIND
from queuety.workflows.records import WorkflowStatus
from queuety.workflows.runtime.run import RunState


def take_due(run: RunState) -> list[Draft]:
    """The jobs of the hooks that have come due, which are noted as called."""
    hooks, called = run.plan.hooks, run.progress.called_hooks
    if not hooks or run.unknown:
        return []
    conditions = {
        "catch": run.has_failed or run.status is WorkflowStatus.FAILED,
        "on_cancel": run.status is WorkflowStatus.CANCELLED,
        "finally": run.has_stopped,
    }
    due = [kind for kind, holds in conditions.items() if holds and kind not in called]
    called += due
    owner = f"{HOOK_OWNER_KIND}:{run.id}"
    return [replace(job, owner=owner) for kind in due for job in hooks.get(kind, ())]
