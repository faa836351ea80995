"""Getting a run's state to its steps' executors, when it is not in their payloads."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NoReturn

import msgspec

from queuety.jobs.context import running_job

if TYPE_CHECKING:
    from queuety.core import Core

LARGEST_COPIED_VALUE = 4_000  # bytes
MOST_KEPT = 8


def _refuse(*_: object, **__: object) -> NoReturn:
    raise TypeError(
        "the items of a for_each share this large part of the state, so it is read-only: "
        "change a copy, or return what is new"
    )


class _SharedList(list[Any]):
    append = clear = extend = insert = pop = remove = reverse = sort = _refuse
    __setitem__ = __delitem__ = __iadd__ = __imul__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return list, (list(self),)  # a copy is an ordinary list


class _SharedDict(dict[str, Any]):
    clear = pop = popitem = setdefault = update = _refuse
    __setitem__ = __delitem__ = __ior__ = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def _shared(value: Any) -> Any:
    if isinstance(value, list):
        return _SharedList(map(_shared, value))
    if isinstance(value, dict):
        return _SharedDict({key: _shared(one) for key, one in value.items()})
    return value


class SharedState:
    """A state for many items: each gets its own copy of the small values, and shares the large."""

    def __init__(self, text: str) -> None:
        values = msgspec.json.decode(text, type=dict[str, msgspec.Raw])
        self._large = {
            key: _shared(msgspec.json.decode(value))
            for key, value in values.items()
            if len(value) > LARGEST_COPIED_VALUE
        }
        self._small = msgspec.json.encode({**values, **dict.fromkeys(self._large)})

    def for_one_item(self) -> dict[str, Any]:
        state: dict[str, Any] = msgspec.json.decode(self._small)
        state.update(self._large)
        return state


_kept: dict[tuple[int, int], SharedState] = {}  # by run and round, in which a state never changes


def at_hand(payload: dict[str, Any]) -> dict[str, Any] | None:
    """The state, if it takes no query."""
    if "secret" not in payload and _has_secrets():
        return None  # release 0.1.0 wrote this job, so only the run says which keys are secret
    if "item" not in payload:
        return payload.get("state")
    shared = _kept.get((payload["workflow"], payload["round"]))
    return shared.for_one_item() if shared else None


def _has_secrets() -> bool:
    assignment = getattr(running_job.get(), "assignment", None)
    return assignment is not None and bool(assignment.has_secrets)


def fetch(core: Core, payload: dict[str, Any]) -> dict[str, Any] | None:
    """None if the run has gone past this job, which is then about to be cancelled."""
    from queuety.store.orchestration import runs
    from queuety.workflows.runtime.kinds.jobs import name_secrets
    from queuety.workflows.runtime.run import RunState

    row = core.store.read(runs.whole, payload["workflow"])
    if row is None:
        return None
    run = RunState(row)
    if payload.get("round") not in (None, run.round.token):
        return None
    name_secrets(run, payload)
    if "item" not in payload:
        return msgspec.json.decode(row.state or "{}", type=dict[str, Any])
    shared = _kept[row.id, payload["round"]] = SharedState(row.state or "{}")
    for oldest in list(_kept)[:-MOST_KEPT]:
        _kept.pop(oldest, None)
    return shared.for_one_item()
