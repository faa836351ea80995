"""The features of a plan that are refused while a worker of 0.1.0 is live."""

from __future__ import annotations

from collections.abc import Iterator

from queuety.store.cluster import guarded_options, releases
from queuety.store.db.transaction import Transaction
from queuety.workflows.plan import Kind, Plan


def check(tx: Transaction, plan: Plan) -> None:
    guarded_options.check(tx, plan.jobs())
    if harm := next((harm for each in plan.family() for harm in _harms(each)), None):
        releases.require_upgraded_workers(tx, *harm)


def _harms(plan: Plan) -> Iterator[tuple[str, str]]:
    """Each feature as users know it, and what such a worker would do."""
    if plan.hooks:
        yield "catch, on_cancel or finally_", "never enqueue the hook"
    if plan.tags:
        yield "tags", "not pass them on to the jobs that a job dispatches"
    for step in plan.steps:
        if step.child and step.child.version is not None:
            yield "a child workflow's version", "start the child without it"
        if step.kind is Kind.DURABLE:
            yield "@durable", "fail on the run"
        if step.share_budget:
            yield "share_budget", "let the children spend past the budget"
        if step.settles:
            yield 'mode="settled"', "fail the run when an item fails"
        if step.any_of:
            yield "a list of signals", "wait for only the first"
        if step.on_timeout:
            yield "on_timeout", "fail the run at the timeout"
