"""Writing new jobs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from msgspec.structs import replace

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.drafts import Draft
from queuety.jobs.policy import decode_policy, only_tags
from queuety.jobs.tags import Tags
from queuety.store.cluster import guarded_options
from queuety.store.db.dialects.base import NewRow
from queuety.store.db.transaction import Transaction
from queuety.store.fairness.lanes import lane_of
from queuety.store.jobs import debounce, dependencies, expiry_timers, tag_index, unique
from queuety.store.jobs.states import HOOK_TIER, NO_GATE, State, tier_of
from queuety.store.sequences import members

_READY, _DELAYED, _WAITING, _HELD = map(int, list(State)[:4])


class Written(NamedTuple):
    ids: list[int]
    duplicates: set[int]  # the positions whose id is that of a live twin


def is_simple(draft: Draft) -> bool:
    """Whether `enqueue_simple` can write it."""
    if draft.policy and guarded_options.is_guarded(draft):
        return False
    return not (draft.delay or draft.not_before or draft.owner or _is_tied(draft))


def enqueue_simple(tx: Transaction, draft: Draft) -> int:
    return tx.store.dialect.insert_ready_job(tx, values_of(draft))


def values_of(draft: Draft) -> dict[str, Any]:
    """The parameters of a statement that writes one job."""
    tier = tier_of(draft.priority)
    return {
        "queue": draft.queue,
        "place": lane_of(tier, draft.policy),
        "tier": tier,
        "handler": draft.handler,
        "max_attempts": draft.max_attempts,
        "size": len(draft.payload),
        "policy": draft.policy,
        "payload": draft.payload,
    }


def enqueue(tx: Transaction, drafts: Sequence[Draft]) -> Written:
    """Write up to some thousands of jobs."""
    if len(drafts) == 1 and _is_simple_but_for_tags(drafts[0]):  # which saves a round trip or two
        job_id = enqueue_simple(tx, drafts[0])
        tag_index.add(tx, [(job_id, drafts[0].policy)])
        return Written([job_id], set())
    if _differ_only_in_payload(drafts):
        return Written(_insert_alike(tx, drafts), set())
    if own_tags := _tags_if_otherwise_alike(drafts):
        return Written(_insert_tagged(tx, drafts, own_tags), set())
    if not any(draft.debounce for draft in drafts):
        return _enqueue_each(tx, drafts)
    bursts = debounce.Bursts(tx, drafts)
    written = _enqueue_each(tx, bursts.to_write)
    return Written(*bursts.finish(*written, lambda draft: _row(draft, tx.now, waits=False)))


def _enqueue_each(tx: Transaction, drafts: Sequence[Draft]) -> Written:
    unfinished = dependencies.check_parents(tx, drafts)
    holders = unique.reserve(tx, {key for draft in drafts for key in draft.unique_keys})
    duplicates = _duplicates(drafts, set(holders))
    fresh = [draft for position, draft in enumerate(drafts) if position not in duplicates]
    fresh = _behind_stopping_twins(tx, fresh)
    ids = _insert(tx, fresh, [not unfinished.isdisjoint(draft.after) for draft in fresh])
    written = list(zip(ids, fresh, strict=True))
    new_holders = {key: job_id for job_id, draft in written for key in draft.unique_keys}
    unique.assign(tx, new_holders)
    links = [(parent, job_id) for job_id, draft in written for parent in draft.after]
    dependencies.add_edges(tx, links, unfinished)
    if duplicates:
        holders |= new_holders
        fresh_ids = iter(ids)
        ids = [
            holders[duplicates[position]] if position in duplicates else next(fresh_ids)
            for position in range(len(drafts))
        ]
    return Written(ids, set(duplicates))


def enqueue_follow_ups(tx: Transaction, drafts: Sequence[Draft]) -> Written:
    """For jobs that no dispatcher sees: workflow steps, batch callbacks and scheduled jobs."""
    written = enqueue(tx, drafts)
    tx.follow_ups.append((written, drafts))
    return written


def enqueue_chunks(tx: Transaction, chunks: Iterable[Sequence[Draft]]) -> Written:
    written = Written([], set())
    for chunk in chunks:
        guarded_options.check(tx, chunk)
        ids, duplicates = enqueue(tx, chunk)
        written.duplicates.update(len(written.ids) + position for position in duplicates)
        written.ids.extend(ids)
    return written


def enqueue_chain(tx: Transaction, links: Sequence[Draft]) -> Written:
    """Each link waits for the one before. If the head has a live twin, nothing is written."""
    guarded_options.check(tx, links)
    head = enqueue(tx, links[:1])
    if head.duplicates or len(links) == 1:
        return head
    unfinished = dependencies.check_parents(tx, links[1:])
    ids = head.ids + _insert(tx, links[1:], [True] * (len(links) - 1))
    dependencies.add_edges(tx, list(pairwise(ids)), set(ids), parents_are_new=True)
    others = zip(ids[1:], links[1:], strict=True)
    dependencies.add_edges(tx, [(p, i) for i, link in others for p in link.after], unfinished)
    return Written(ids, set())


def _is_tied(draft: Draft) -> bool:
    """Whether how it is written depends on other jobs."""
    is_keyed = draft.policy and (draft.debounce or draft.sequence)
    return bool(draft.after or draft.unique_key or is_keyed)


def _is_simple_but_for_tags(draft: Draft) -> bool:
    policy = decode_policy(draft.policy)
    return bool(policy.tags) and is_simple(
        replace(draft, policy=replace(policy, tags=None).encode())
    )


def _differ_only_in_payload(drafts: Sequence[Draft]) -> bool:
    """The usual batch, if nothing ties its jobs to others."""
    if len(drafts) < 2 or drafts[0].gate or _is_tied(drafts[0]):
        return False
    first = drafts[0]
    return all(replace(draft, payload=first.payload) == first for draft in drafts)


def _tags_if_otherwise_alike(drafts: Sequence[Draft]) -> list[Tags]:
    """Each job's tags, if those are its whole policy and only they and the payloads differ."""
    if len(drafts) < 2 or not drafts[0].policy or _is_tied(first := drafts[0]):
        return []
    found = []
    for draft in drafts:
        tags = only_tags(draft.policy)
        if not tags or replace(draft, payload=first.payload, policy=first.policy) != first:
            return []
        found.append(tags)
    return [] if first.owner == HOOK_OWNER else found


def _duplicates(drafts: Sequence[Draft], taken: set[str]) -> dict[int, str]:
    """The position of each draft that has a twin, with the key that they share."""
    shared = {}
    for position, draft in enumerate(drafts):
        if key := _first_key_among(draft, taken):
            shared[position] = key
        else:
            taken.update(draft.unique_keys)
    return shared


def _first_key_among(draft: Draft, keys: set[str]) -> str | None:
    return next(filter(keys.__contains__, draft.unique_keys), None) if keys else None


def _behind_stopping_twins(tx: Transaction, drafts: Sequence[Draft]) -> list[Draft]:
    keys = unique.still_stopping(tx, [key for draft in drafts for key in draft.unique_keys])
    return [
        replace(draft, policy=unique.waiting_for_twin(draft.policy, key), gate=None)
        if (key := _first_key_among(draft, keys))
        else draft
        for draft in drafts
    ]


def _insert_alike(tx: Transaction, drafts: Sequence[Draft]) -> list[int]:
    row, payloads = _row(drafts[0], tx.now, waits=False), [draft.payload for draft in drafts]
    tx.woken.add(row.queue)
    ids = tx.store.dialect.insert_alike(tx, row, payloads)
    if row.policy:
        policy = decode_policy(row.policy)
        if row.owner != HOOK_OWNER:
            tag_index.add_shared(tx, ids, policy.tags or {})
        if policy.has_expiry:
            expiry_timers.start(tx, ((job_id, row) for job_id in ids))
    return ids


def _insert_tagged(tx: Transaction, drafts: Sequence[Draft], tags: Sequence[Tags]) -> list[int]:
    row = _row(drafts[0], tx.now, waits=False)
    tx.woken.add(row.queue)
    ids = tx.store.dialect.insert_with_policies(
        tx, row, [(draft.payload, draft.policy) for draft in drafts]
    )
    tag_index.add_each(tx, zip(ids, tags, strict=True))
    return ids


def _insert(tx: Transaction, drafts: Sequence[Draft], waiting: Sequence[bool]) -> list[int]:
    if not drafts:
        return []
    rows = [_row(draft, tx.now, waits) for draft, waits in zip(drafts, waiting, strict=True)]
    _hold_all_but_first([row for row in rows if row.held_by])
    tx.woken.update({row.queue for row in rows})
    sequenced = {
        n: key for n, draft in enumerate(drafts) if draft.policy and (key := draft.sequence)
    }
    _hold_followers(tx, ((rows[n], key) for n, key in sequenced.items()))
    ids = tx.store.dialect.insert_jobs(tx, rows)
    members.join(tx, ((ids[n], key) for n, key in sequenced.items()))
    tag_index.add(
        tx,
        (
            (job_id, row.policy)
            for job_id, row in zip(ids, rows, strict=True)
            if row.policy and row.owner != HOOK_OWNER
        ),
    )
    expiry_timers.start(tx, zip(ids, rows, strict=True))
    return ids


def _row(draft: Draft, now: float, waits: bool) -> NewRow:
    tier = HOOK_TIER if draft.owner == HOOK_OWNER else 3 - draft.priority
    due = now + draft.delay if draft.not_before is None else draft.not_before
    state = _WAITING if waits else _DELAYED if due > now else _READY
    return NewRow(
        state,
        draft.queue,
        due if state == _DELAYED else lane_of(tier, draft.policy),
        tier,
        draft.handler,
        draft.max_attempts,
        len(draft.payload),
        now,
        due,
        draft.gate if state == _READY else None,
        draft.owner,
        draft.branch_token,
        draft.policy,
        draft.payload,
    )


def _hold_all_but_first(limited: Sequence[NewRow]) -> None:
    """Leave one job ready for each gate, queue and lane. Its claim wakes as many more as fit.

    So a large batch behind a full limit never stands in the way of other jobs.
    """
    seen = set()
    for row in limited:
        kind = (row.held_by, row.queue, row.sort_key)
        if kind in seen:
            row.state = _HELD
        seen.add(kind)


def _hold_followers(tx: Transaction, sequenced: Iterable[tuple[NewRow, str]]) -> None:
    """A job behind one that is committed with it needs no claim to tell it to wait."""
    for row, key in sequenced:
        if key in tx.sequences and row.state == _READY:
            row.state, row.held_by = _HELD, row.held_by or NO_GATE
        tx.sequences.add(key)
