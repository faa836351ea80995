"""Acting on a form once, however many times it is sent."""

from __future__ import annotations

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

import msgspec
from starlette.exceptions import HTTPException
from starlette.responses import Response

from queuety import DatabaseError
from queuety.dashboard.visit import Done, Visit

WAIT_FOR_FIRST = 60
LOOK_EVERY = 0.1

Action = Callable[[Visit], Done | Response]


def act_once(action: Action, visit: Visit) -> Response:
    """A copy lands where the first did. Forms are copies if they are alike and from one page."""
    if "once" not in visit.form:
        return visit.answer(action(visit))
    digest = sha256(ascii([visit.request.url.path, visit.form]).encode()).hexdigest()
    if earlier := _take(visit, digest):
        return visit.answer(earlier)
    done = None
    try:
        done = action(visit)
    finally:
        outcome = msgspec.json.encode(done).decode() if isinstance(done, Done) else None
        with suppress(DatabaseError):  # what happened to the action matters more
            visit.app._core.store.settle_form(digest, outcome)
    return visit.answer(done)


def _take(visit: Visit, digest: str) -> Done | None:
    """What came of an earlier copy, or None if this one is to be acted on."""
    sender, give_up_at = secrets.randbits(62), time.monotonic() + WAIT_FOR_FIRST
    while time.monotonic() < give_up_at:
        is_first, outcome = visit.app._core.store.take_form(digest, sender)
        if is_first or outcome:
            return msgspec.json.decode(outcome, type=Done) if outcome else None
        time.sleep(LOOK_EVERY)
    raise HTTPException(409, "this form was sent already, and is still being acted on")
