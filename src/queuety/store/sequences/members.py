"""Who is in a sequence, and in what order."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

import msgspec
from sqlalchemy import select

from queuety.jobs.policy import Policy
from queuety.store.db.scan_syntax import Render, Scan, ScanSyntax
from queuety.store.db.sql import among, delete_rows, list_of, param, select_rows
from queuety.store.db.transaction import Transaction
from queuety.store.jobs.states import State
from queuety.store.schema.tables import edges, jobs, sequence_heads, sequence_members
from queuety.store.sequences import heads

_columns = sequence_members.c
_ORDER = (_columns.place, _columns.rejoined, _columns.job_id)


class Front(msgspec.Struct, gc=False):
    head: int | None
    first: int | None  # the member with the lowest place

    @property
    def job_id(self) -> int | None:
        """The one job of the sequence that may run."""
        return self.head or self.first


def _spell_fronts(syntax: ScanSyntax, render: Render) -> str:
    members, is_wanted = sequence_members.name, "sequence_key = wanted.value"
    order = ", ".join(column.name for column in _ORDER)
    first = syntax.first_in_index("job_id", members, f"{members}_order", is_wanted, order)
    head = f"(SELECT job_id FROM {sequence_heads.name} WHERE {is_wanted})"
    wanted = syntax.listed(render(list_of(_columns.sequence_key, "ids")))
    return f"SELECT wanted.value, {head}, {first} FROM {wanted}"


_FRONTS = Scan(_spell_fronts)
_ADD = sequence_members.insert().inline()
_REMOVE = delete_rows(sequence_members)
_PLACES = select_rows(sequence_members, _columns.sequence_key, *_ORDER)
_LAST = (
    select(*_ORDER)
    .where(_columns.sequence_key == param("key", _columns.sequence_key))
    .order_by(*(column.desc() for column in _ORDER))
    .limit(1)
)
_NEXT = (
    select(_columns.job_id)
    .where(_columns.sequence_key == param("key", _columns.sequence_key))
    .where(_columns.place > param("after", _columns.place))
    .order_by(*_ORDER)
    .limit(1)
)
_WAITING_CHILDREN = (
    select(edges.c.child_id)
    .select_from(edges.join(jobs, jobs.c.id == edges.c.child_id))
    .where(among(edges.c.parent_id), edges.c.met == 0)
    .where(jobs.c.state != State.CANCELLED)
)


def send_for_fronts(tx: Transaction, keys: Collection[str]) -> Callable[[], dict[str, Front]]:
    """One seek for each sequence, however long it is."""
    heads.remove_vacated(tx, keys)
    result = tx.send_query(_FRONTS, ids=keys)
    return lambda: {key: Front(head, first) for key, head, first in result.rows}


def next_after(tx: Transaction, places: Mapping[str, int]) -> dict[str, int]:
    """By sequence, the first member with a later place, if there is one."""
    sent = {key: tx.send_query(_NEXT, key=key, after=place) for key, place in places.items()}
    return {key: result.rows[0][0] for key, result in sent.items() if result.rows}


def join(tx: Transaction, new_jobs: Iterable[tuple[int, str]]) -> None:
    """Place jobs by their ids. Each is given as its id and its sequence."""
    if rows := [_row(job_id, key, job_id, 0) for job_id, key in new_jobs]:
        tx.store.dialect.insert_rows(tx, _ADD, rows)


def frees_place(state: int | None, policy: Policy) -> bool:
    """Whether this state alone takes a job out of its sequence. None is a deleted job."""
    if state == State.BURIED:
        return policy.sequence_on_burial == "continue"
    return state is None or state > State.PROCESSING


def take_out(tx: Transaction, keys: Mapping[int, str]) -> dict[str, Front]:
    """Gives each sequence's front as it then stands, in which a head that left is still named."""
    sequences = set(keys.values())
    tx.sequences -= sequences  # the job that a new one would be held behind may be among these
    tx.send(_REMOVE, ids=keys)
    fronts = send_for_fronts(tx, sequences)()
    heads.vacate(tx, {key: front.first for key, front in fronts.items() if front.head in keys})
    return fronts


def missing(tx: Transaction, keys: Mapping[int, str]) -> dict[int, str]:
    """Those of these jobs that have no place. `keys` has each one's sequence."""
    placed = {job_id for *_, job_id in tx.rows(_PLACES, ids=keys)}
    return {job_id: key for job_id, key in keys.items() if job_id not in placed}


def rejoin(tx: Transaction, keys: Mapping[int, str]) -> None:
    """Put retried jobs at the tail, except those that have kept their places."""
    gone = missing(tx, keys)
    last = {key: tx.send_query(_LAST, key=key) for key in set(gone.values())}
    children = {job_id: tx.send_query(_WAITING_CHILDREN, ids=[job_id]) for job_id in gone}
    rows = []
    for job_id, key in gone.items():
        # Those retried together share a place, and so keep the order of their ids.
        place, rejoined, _ = last[key].rows[0] if last[key].rows else (max(gone), 0, 0)
        # Behind a job that waits for it, it would never run.
        waiting = _places_of_dependants(tx, key, [child for (child,) in children[job_id].rows])
        rows.append(_row(job_id, key, *min([(place, rejoined + 1), *waiting])))
    tx.run_each(_ADD, rows)


def _places_of_dependants(
    tx: Transaction, key: str, children: Sequence[int]
) -> list[tuple[int, int]]:
    found, generation = set(children), set(children)
    while generation := set(tx.column(_WAITING_CHILDREN, ids=generation)) - found:
        found |= generation
    places = tx.rows(_PLACES, ids=found)
    return [(place, rejoined) for its_key, place, rejoined, _ in places if its_key == key]


def _row(job_id: int, key: str, place: int, rejoined: int) -> dict[str, object]:
    return {"job_id": job_id, "sequence_key": key, "place": place, "rejoined": rejoined}
