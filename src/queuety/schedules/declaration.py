"""A schedule as a program states it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from copy import copy, deepcopy
from time import monotonic
from typing import TYPE_CHECKING

import msgspec

from queuety.dispatch.drafting import draft
from queuety.dispatch.pending import PendingJob, parts_of
from queuety.errors import OptionError, PayloadError
from queuety.jobs.drafts import Draft
from queuety.jobs.job import Job
from queuety.jobs.options import check_options, overridden
from queuety.jobs.policy import decode_policy
from queuety.schedules.timing import Timing
from queuety.serialization import decode_json
from queuety.serialization.json_values import map_encrypted
from queuety.support import checks

if TYPE_CHECKING:
    from queuety.core import Core


class Declaration:
    def __init__(
        self,
        core: Core,
        name: str,
        job: Job | str | PendingJob | Draft,
        payload: object,
        timing: Timing,
        options: Mapping[str, object],
    ) -> None:
        self.name = checks.name("a schedule's name", name)
        self.timing = timing
        self._core = core
        self._named: tuple[str, object] | None = None
        if isinstance(job, Draft):  # it starts a workflow
            self._first_draft = job
        else:
            self._read_job(job, payload, options)
        self._declared_at = monotonic() + core.clock_offset

    def _read_job(
        self, job: Job | str | PendingJob, payload: object, options: Mapping[str, object]
    ) -> None:
        core, name = self._core, self.name
        job, payload, own, connection = parts_of(job, payload)
        if connection is not None or not own.keys().isdisjoint(("delay", "after")):
            raise OptionError(f"the job of schedule {name!r} cannot take delay, after or using")
        self._options = overridden(own, check_options(options, declared_by=f"schedule {name!r}"))
        self._first_draft = draft(core, job, payload, self._options, is_template=True)
        if decode_policy(self._first_draft.policy).expires_at is not None:
            raise OptionError(
                f"the expires_after of schedule {name!r} must be a duration: "
                "one datetime would stand for every tick"
            )
        self._named = (job, deepcopy(payload)) if isinstance(job, str) else None

    @property
    def age(self) -> float:
        """Seconds since it was declared. A tick in that time is due, though no worker saw it."""
        age = monotonic() + self._core.clock_offset - self._declared_at
        return max(age, 0)  # a test may have moved the clock back

    def renewed(self) -> Declaration:
        """A copy that was declared just now."""
        new = copy(self)
        new._declared_at = monotonic() + self._core.clock_offset
        return new

    def draft(self) -> Draft:
        """A handler may have been registered below its schedule, so a name is looked up again."""
        if self._named is None:
            return self._first_draft
        return draft(self._core, *self._named, self._options, is_template=True)


def declare(core: Core, new: Declaration) -> None:
    earlier = core.schedules.setdefault(new.name, new)
    # A script that is both run and imported declares each schedule twice.
    if (earlier.timing, _plain(core, earlier.draft())) != (new.timing, _plain(core, new.draft())):
        raise OptionError(f"the schedule {new.name!r} is declared already, in another way")


def _plain(core: Core, job: Draft) -> Draft:
    """No two encryptions of a payload are the same."""
    plain = core.registry.keyring.plain
    nested = map_encrypted(decode_json(plain(job.payload)), plain)  # as in a workflow's state
    return msgspec.structs.replace(job, payload=repr(_with_plain_texts(nested, plain)))


def _with_plain_texts(data: object, plain: Callable[[str], str]) -> object:
    """A workflow's plan holds the payloads of its hooks as text."""
    if isinstance(data, dict):
        return {key: _with_plain_texts(item, plain) for key, item in data.items()}
    if isinstance(data, list):
        return [_with_plain_texts(item, plain) for item in data]
    with suppress(PayloadError):  # it only looks like one of ours
        return plain(data) if isinstance(data, str) else data
    return data


def encode_draft(job: Draft) -> str:
    return msgspec.json.encode(job).decode()


def decode_draft(text: str) -> Draft:
    return msgspec.json.decode(text, type=Draft)
