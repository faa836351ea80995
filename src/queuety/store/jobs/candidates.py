"""The row that a claim reads of a ready job, and the assignment that it makes of one."""

from __future__ import annotations

import secrets
from collections.abc import Mapping, Sequence
from itertools import starmap
from typing import Any

import msgspec
from sqlalchemy import ColumnElement, case, literal, null

from queuety.jobs.attempts import Assignment
from queuety.jobs.policy import decode_policy
from queuety.store.db.sql import NOW
from queuety.store.jobs.states import State
from queuety.store.limits.admission import Applicant
from queuety.store.schema.tables import jobs

BULKY_PAYLOAD = 16_384  # characters; such a job is not claimed ahead, which bounds memory


class Candidate(msgspec.Struct, gc=False):
    id: int
    handler: str
    payload: Any  # None if bulky
    attempts: int
    max_attempts: int
    waited: float
    tier: int
    watched: int
    policy: str | None
    held_by: str | None
    owner: str | None
    queue: str
    sort_key: float


_COMPUTED = {
    "payload": case((jobs.c.size <= BULKY_PAYLOAD, jobs.c.payload)),
    "waited": NOW - jobs.c.available_at,
}
CANDIDATE_COLUMNS = [
    _COMPUTED[name] if name in _COMPUTED else jobs.c[name] for name in Candidate.__struct_fields__
]
# What a claim writes, beside its token and its worker.
TAKEN: dict[str, ColumnElement[Any]] = {
    "state": literal(State.PROCESSING, jobs.c.state.type),
    "attempts": jobs.c.attempts + 1,
    "started_at": NOW,
    "held_by": null(),
    "note": null(),
}


def candidates_of(rows: Sequence[Any]) -> list[Candidate]:
    """From rows of `CANDIDATE_COLUMNS`."""
    return list(starmap(Candidate, rows))


def new_token() -> int:
    return secrets.randbits(62) + 1


def assignments_of(
    taken: Sequence[Candidate],
    token: int,
    bulky: Mapping[int, str],
    applicants: Mapping[int, Applicant],
) -> list[Assignment]:
    """`bulky` has the payloads that the rows lack."""
    assignments = []
    for job in taken:
        payload = bulky[job.id] if job.payload is None else job.payload
        assignment = Assignment(
            job.id,
            token,
            job.handler,
            payload,
            job.queue,
            job.attempts + 1,
            job.max_attempts,
            job.waited,
        )
        if job.policy or job.owner or job.watched or applicants:
            _add_details(assignment, job, applicants.get(job.id))
        assignments.append(assignment)
    return assignments


def _add_details(assignment: Assignment, job: Candidate, applicant: Applicant | None) -> None:
    policy = decode_policy(job.policy)
    assignment.timeout = policy.timeout
    if applicant:
        assignment.granted, assignment.offered = tuple(applicant.needs.demands), applicant.offered
    assignment.owner = job.owner
    assignment.trace = policy.trace
    assignment.tags = policy.tags
    assignment.is_suspect = policy.suspect
    assignment.has_secrets = policy.encrypted
    assignment.has_catch = policy.catch is not None
    assignment.policy = job.policy if policy.provisional else None
    has_permits = assignment.granted or assignment.offered
    if has_permits or job.owner or job.watched or policy.unique_for or policy.keep_for:
        assignment.plain = False
    elif policy.sequence_key:
        assignment.plain, assignment.sequence = False, policy.sequence
