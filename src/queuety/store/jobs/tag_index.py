"""The rows by which jobs are found by tag. The tags themselves are in each job's policy.

A release that does not know this table deletes jobs and leaves their rows. Those match nothing,
since no id is used twice.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from operator import itemgetter

import msgspec

from queuety.jobs.attempts import HOOK_OWNER
from queuety.jobs.tags import Tags, index_entry
from queuety.store.db.sql import Upsert, delete_rows, param
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.state_change import StateChange
from queuety.store.schema.tables import job_tags

JobPolicy = tuple[int, str | None]  # a job's id and its stored policy

_REMOVE = delete_rows(job_tags).where(job_tags.c.tag == param("entry", job_tags.c.tag))
_ADD_IF_MISSING = Upsert(job_tags)


class _Tagged(msgspec.Struct, gc=False):
    """Quicker to read than a whole `Policy`, whose cache is no help when every job's differs."""

    tags: Tags | None = None


_decode = msgspec.json.Decoder(_Tagged).decode


def add(tx: Transaction, jobs: Iterable[JobPolicy]) -> None:
    if ids_by_entry := _by_entry(jobs):
        tx.store.dialect.insert_tags(tx, ids_by_entry)


def add_shared(tx: Transaction, job_ids: list[int], tags: Tags) -> None:
    """For jobs that all have these tags."""
    if tags:
        tx.store.dialect.insert_tags(tx, {index_entry(*tag): job_ids for tag in tags.items()})


def add_each(tx: Transaction, jobs: Iterable[tuple[int, Tags]]) -> None:
    """For jobs whose tags have been read already."""
    ids_by_tag = defaultdict(list)
    for job_id, tags in jobs:
        for tag in tags.items():
            ids_by_tag[tag].append(job_id)
    ids_by_entry: dict[str, list[int]] = defaultdict(list)
    for tag, job_ids in ids_by_tag.items():
        ids_by_entry[index_entry(*tag)] += job_ids
    tx.store.dialect.insert_tags(tx, ids_by_entry)


def remove(tx: Transaction, jobs: Iterable[JobPolicy]) -> None:
    for entry, job_ids in _by_entry(jobs).items():
        tx.send(_REMOVE, entry=entry, ids=job_ids)


def replace(tx: Transaction, job_id: int, old_policy: str | None, new_policy: str | None) -> None:
    """It deletes no row that is missing, which in a caller's MySQL transaction would lock a gap."""
    old, new = set(_entries(old_policy)), set(_entries(new_policy))
    for entry in sorted(old - new):
        tx.send(_REMOVE, entry=entry, ids=[job_id])
    # An older release may have erased one from the policy alone.
    tx.run_each(_ADD_IF_MISSING, ({"tag": entry, "job_id": job_id} for entry in sorted(new - old)))


def follow(tx: Transaction, changes: Sequence[StateChange]) -> None:
    """Keep up with jobs that get their handler's tags from a worker."""
    for each in changes:
        if each.policy and each.job.owner != HOOK_OWNER:
            replace(tx, each.job.id, each.job.policy, each.policy)


def _by_entry(jobs: Iterable[JobPolicy]) -> dict[str, list[int]]:
    found: dict[str, list[int]] = defaultdict(list)
    for policy, alike in groupby(jobs, key=itemgetter(1)):
        if entries := _entries(policy):
            job_ids = [job_id for job_id, _ in alike]
            for entry in entries:
                found[entry] += job_ids
    return found


def _entries(policy: str | None) -> list[str]:
    try:
        tags = _decode(policy).tags if policy else None
    except msgspec.DecodeError:  # a job with a corrupt policy can still be deleted
        return []
    return [index_entry(name, value) for name, value in tags.items()] if tags else []
