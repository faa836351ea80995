"""The store as an app sees it: the database, with a method for each thing that users ask of it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

from queuety.jobs.drafts import Draft
from queuety.jobs.selection import Selection
from queuety.store.cluster import controls, form_receipts, lost_workers
from queuety.store.db.database import Database, TransactionBody
from queuety.store.db.external.adapters import adapter_for
from queuety.store.jobs import actions, bulk_actions, dependency_linking, enqueue, recovery
from queuety.store.jobs.enqueue_group import enqueue_group
from queuety.store.jobs.enqueue_unique import enqueue_unique
from queuety.store.limits import holds, requests
from queuety.store.queries import (
    backlogs,
    buried_groups,
    counts,
    job_details,
    job_records,
    job_search,
    last_errors,
    limit_usage,
    metrics,
    pages,
    stats,
)
from queuety.store.queries.buried_groups import by_message
from queuety.store.streams import deleting, reading

P = ParamSpec("P")
T = TypeVar("T")


def _reads(query: TransactionBody[P, T]) -> Callable[Concatenate[Database, P], T]:
    return lambda database, /, *args, **kwargs: database.read(query, *args, **kwargs)


def _writes(change: TransactionBody[P, T]) -> Callable[Concatenate[Database, P], T]:
    return lambda database, /, *args, **kwargs: database.write(change, *args, **kwargs)


class Store(Database):
    job = _reads(job_records.job)
    ending = _reads(job_records.ending)
    payload = _reads(job_records.payload)
    now = _reads(job_records.now)
    relatives = _reads(job_records.relatives)
    page = _reads(pages.page)
    buried_groups = _reads(buried_groups.groups)
    stats_by_status = _reads(counts.stats)
    queues = _reads(stats.queues)
    workers = _reads(stats.registered_workers)
    limits = _reads(limit_usage.limits)
    metrics_by_handler = _reads(metrics.by_handler)
    metrics_by_minute = _reads(metrics.by_minute)

    # Only the dashboard asks these.
    pattern_of = staticmethod(last_errors.pattern_of)
    summaries = _reads(job_records.summaries)
    job_details = _reads(job_details.details)
    last_errors = _reads(last_errors.last_errors)
    count_briefly = _reads(job_search.count_briefly)
    busiest_limits = _reads(limit_usage.busiest)
    fair_backlogs = _reads(backlogs.fair_keys)
    held_sequences = _reads(backlogs.held_sequences)
    rates_by_queue = _reads(metrics.rates_by_queue)
    lost_workers = _reads(lost_workers.latest)
    latest_of_job = _reads(reading.latest_of_job)
    latest_of_stream = _reads(reading.latest_of_stream)
    run_counts = _reads(counts.runs_by_status)
    take_form = _writes(form_receipts.take)
    settle_form = _writes(form_receipts.settle)

    retry = _writes(actions.retry)
    cancel = _writes(actions.cancel)
    bury = _writes(actions.bury)
    delete = _writes(actions.delete)
    run_now = _writes(actions.run_now)
    recover = _writes(recovery.recover)
    set_paused = _writes(controls.set_paused)
    hold = _writes(holds.hold)
    release_hold = _writes(holds.release)
    take_from_window = _writes(requests.take_from_window)

    # These work in slices, each in a transaction of its own.
    buried_groups_by_message = by_message
    find_jobs = job_search.find
    count_jobs = job_search.count
    purge = bulk_actions.purge
    purge_streams = deleting.purge_slice

    # These are run by `write_on`, in our transaction or in the caller's.
    enqueue_chain = staticmethod(enqueue.enqueue_chain)
    enqueue_chunks = staticmethod(enqueue.enqueue_chunks)

    is_simple = staticmethod(enqueue.is_simple)
    adapter_for = staticmethod(adapter_for)

    enqueue_group = enqueue_group
    enqueue_unique = enqueue_unique

    def matches(self, selection: Selection) -> bulk_actions.Matches:
        return bulk_actions.Matches(self, selection)

    def enqueue_alone(self, draft: Draft) -> int:
        """Write a job that has no unique key and no parent, in a transaction of its own."""
        if enqueue.is_simple(draft):
            return self.write_statement(enqueue.enqueue_simple, draft)
        return self.write(enqueue.enqueue_chain, [draft]).ids[0]

    def enqueue_simple(self, draft: Draft, connection: object) -> int:
        if connection is None:
            return self.write_statement(enqueue.enqueue_simple, draft)
        return self.write_statement_on(connection, enqueue.enqueue_simple, draft)

    def link_dependencies(self, job_count: int) -> None:
        for _ in range(0, job_count, dependency_linking.SLICE):
            if not self.write(dependency_linking.link_edges):
                break
