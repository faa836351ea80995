"""Acting on many jobs: first a page that says how many and what follows, and then the act."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime

from msgspec.structs import replace
from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety.dashboard import counted_ids, job_filter
from queuety.dashboard.visit import Done, Visit, parse_id
from queuety.dashboard.wording import counted
from queuety.jobs.selection import Selection
from queuety.support import checks
from queuety.workflows.runtime import retry_obstacles

JOBS_SHOWN = 5
VERBS = {"cancel": "cancel", "retry": "retry", "delete": "delete", "move": "update"}
_NOTICES = {
    "cancel": "Cancelled {}.",
    "retry": "{} will run again.",
    "delete": "Deleted {}.",
    "move": "Moved {}.",
}


def confirm(visit: Visit) -> Response:
    query = visit.request.query_params
    action, given = _action(query), job_filter.given_in(query)
    ids = [parse_id(text) for text in query.getlist("id")]
    if query.get("scope") == "selected" and not ids:
        return visit.answer(Done(visit.back("/jobs"), "No job was selected.", "warn"))
    ids, as_of = ids if query.get("scope") == "selected" else [], visit.app.now()
    matches = visit.app._matches(VERBS[action], _selection(given, ids, as_of))
    store, shown = visit.app._core.store, matches.newest(JOBS_SHOWN)
    count = len(matches)
    obstacles = retry_obstacles.of(store, list(matches)) if action == "retry" else {}
    matches.keep_only(set(matches) - obstacles.keys())
    fields = {"action": action, "as_of": as_of.isoformat(), "back": visit.back("/jobs")}
    return visit.show(
        "confirm",
        action=action,
        count=count,
        not_retriable=Counter(reason.partition(",")[0] for reason in obstacles.values()),
        effects=matches.side_effects(),
        jobs=store.summaries(shown),
        errors=store.last_errors(shown),
        given=given,
        labels=job_filter.LABELS,
        fields={**given, **fields, "ids": ",".join(map(str, ids))},
        counted=counted_ids.pack(matches),
    )


def act(visit: Visit) -> Done:
    action, given = _action(visit.form), job_filter.given_in(visit.form)
    ids = [parse_id(text) for text in visit.form.get("ids", "").split(",") if text]
    selection = _selection(given, ids, _moment(visit.posted("as_of")))
    queue = checks.queue_name("the queue", visit.posted("to").strip()) if action == "move" else None
    # The filter alone would also take a job that has come to match since, as by failing an attempt.
    shown = counted_ids.unpack(visit.posted("counted"))
    matches, expected = visit.app._matches(VERBS[action], selection), len(shown)
    matches.keep_only(shown)
    running = matches.side_effects().running if action == "cancel" else 0
    count = sum(matches.update(queue) if queue else getattr(matches, action)())
    notice = _NOTICES[action].format(counted(max(count - running, 0), "job"))
    if running:
        asked = f"Asked {counted(running, 'running job')} to stop."
        notice = f"{notice} {asked}" if count > running else asked
    if count < expected:
        why = "could not be retried, or " if action == "retry" else ""
        notice += f" The other {expected - count:,} {why}had changed meanwhile."
    return Done(visit.back("/jobs"), notice, "good" if count == expected else "warn")


def _action(fields: Mapping[str, str]) -> str:
    return checks.choice("the action", fields.get("action"), VERBS)


def _selection(given: Mapping[str, str], ids: Sequence[int], as_of: datetime) -> Selection:
    return replace(job_filter.selection_of(given), ids=tuple(ids) or None, as_of=as_of)


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text).astimezone()
    except (ValueError, OverflowError):
        raise HTTPException(400, "the form's time cannot be read") from None
