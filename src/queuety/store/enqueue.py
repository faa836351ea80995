"""Writing new jobs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec.structs import replace

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.drafts import Draft
from queuety.store import dependencies, unique
from queuety.store.dialects.base import NewRow
from queuety.store.states import HOOK_TIER, State, tier_of
from queuety.store.transaction import Transaction

_READY, _DELAYED, _WAITING, _HELD = map(int, list(State)[:4])


class Written(NamedTuple):
    ids: list[int]
    duplicates: set[int]  # the positions whose id is that of a live twin


def is_simple(draft: Draft) -> bool:
    """Whether `enqueue_simple` can write it."""
    return not (draft.delay or draft.not_before or draft.after or draft.unique_key or draft.owner)


def enqueue_simple(tx: Transaction, draft: Draft) -> int:
    tier = tier_of(draft.priority)
    values = {
        "queue": draft.queue,
        "place": tier,
        "tier": tier,
        "handler": draft.handler,
        "max_attempts": draft.max_attempts,
        "size": len(draft.payload),
        "policy": draft.policy,
        "payload": draft.payload,
    }
    return tx.store.dialect.insert_ready_job(tx, values)


def enqueue(tx: Transaction, drafts: Sequence[Draft]) -> Written:
    """Write up to some thousands of jobs."""
    if _differ_only_in_payload(drafts):
        row, payloads = _row(drafts[0], tx.now, waits=False), [draft.payload for draft in drafts]
        tx.woken.add(row.queue)
        return Written(tx.store.dialect.insert_alike(tx, row, payloads), set())
    unfinished = dependencies.check_parents(tx, drafts)
    holders = unique.reserve(tx, {draft.unique_key for draft in drafts if draft.unique_key})
    duplicates = _duplicates(drafts, set(holders))
    fresh = [draft for position, draft in enumerate(drafts) if position not in duplicates]
    ids = _insert(tx, fresh, [not unfinished.isdisjoint(draft.after) for draft in fresh])
    written = list(zip(ids, fresh, strict=True))
    new_holders = {draft.unique_key: job_id for job_id, draft in written if draft.unique_key}
    unique.assign(tx, new_holders)
    links = [(parent, job_id) for job_id, draft in written for parent in draft.after]
    dependencies.add_edges(tx, links, unfinished)
    if duplicates:
        holders |= new_holders
        fresh_ids = iter(ids)
        ids = [
            holders[str(draft.unique_key)] if position in duplicates else next(fresh_ids)
            for position, draft in enumerate(drafts)
        ]
    return Written(ids, duplicates)


def enqueue_follow_ups(tx: Transaction, drafts: Sequence[Draft]) -> Written:
    """For jobs that no outbox sees: a workflow's steps, a batch's callbacks, a schedule's job."""
    written = enqueue(tx, drafts)
    tx.follow_ups.append((written, drafts))
    return written


def enqueue_chunks(tx: Transaction, chunks: Iterable[Sequence[Draft]]) -> Written:
    written = Written([], set())
    for chunk in chunks:
        ids, duplicates = enqueue(tx, chunk)
        written.duplicates.update(len(written.ids) + position for position in duplicates)
        written.ids.extend(ids)
    return written


def enqueue_chain(tx: Transaction, links: Sequence[Draft]) -> Written:
    """Each link waits for the one before. If the head has a live twin, nothing is written."""
    head = enqueue(tx, links[:1])
    if head.duplicates or len(links) == 1:
        return head
    unfinished = dependencies.check_parents(tx, links[1:])
    ids = head.ids + _insert(tx, links[1:], [True] * (len(links) - 1))
    dependencies.add_edges(tx, list(pairwise(ids)), set(ids), parents_are_new=True)
    others = zip(ids[1:], links[1:], strict=True)
    dependencies.add_edges(tx, [(p, i) for i, link in others for p in link.after], unfinished)
    return Written(ids, set())


def _differ_only_in_payload(drafts: Sequence[Draft]) -> bool:
    """The usual batch, if nothing ties its jobs to others."""
    if len(drafts) < 2 or drafts[0].after or drafts[0].unique_key or drafts[0].gate:
        return False
    first = drafts[0]
    return all(replace(draft, payload=first.payload) == first for draft in drafts)


def _duplicates(drafts: Sequence[Draft], taken: set[str]) -> set[int]:
    positions = set()
    for position, draft in enumerate(drafts):
        if draft.unique_key in taken:
            positions.add(position)
        elif draft.unique_key:
            taken.add(draft.unique_key)
    return positions


def _insert(tx: Transaction, drafts: Sequence[Draft], waiting: Sequence[bool]) -> list[int]:
    if not drafts:
        return []
    rows = [_row(draft, tx.now, waits) for draft, waits in zip(drafts, waiting, strict=True)]
    _line_up([row for row in rows if row.held_by])
    tx.woken.update({row.queue for row in rows})
    return tx.store.dialect.insert_jobs(tx, rows)


def _row(draft: Draft, now: float, waits: bool) -> NewRow:
    tier = HOOK_TIER if draft.owner == HOOK_OWNER else 3 - draft.priority
    due = now + draft.delay if draft.not_before is None else draft.not_before
    state = _WAITING if waits else _DELAYED if due > now else _READY
    return NewRow(
        state,
        draft.queue,
        due if state == _DELAYED else tier,
        tier,
        draft.handler,
        draft.max_attempts,
        len(draft.payload),
        now,
        due,
        draft.gate if state == _READY else None,
        draft.owner,
        draft.tag,
        draft.policy,
        draft.payload,
    )


def _line_up(limited: Sequence[NewRow]) -> None:
    """Only the first job of each line is left ready; its claim wakes as many more as fit.

    So a large batch behind a full limit never stands in the way of other jobs.
    """
    lines = set()
    for row in limited:
        line = (row.held_by, row.queue, row.tier)
        if line in lines:
            row.state = _HELD
        lines.add(line)
