"""A schedule as a program states it."""

from __future__ import annotations

from collections.abc import Mapping
from copy import deepcopy
from time import monotonic
from typing import TYPE_CHECKING

import msgspec

from queuety import checks
from queuety.dispatch.drafting import draft
from queuety.errors import OptionError
from queuety.jobs.drafts import Draft
from queuety.jobs.job import Job
from queuety.jobs.options import check_options
from queuety.schedules.timing import Timing

if TYPE_CHECKING:
    from queuety.core import Core


class Declaration:
    def __init__(
        self,
        core: Core,
        name: str,
        job: Job | str,
        payload: object,
        timing: Timing,
        options: Mapping[str, object],
    ) -> None:
        self.name = checks.name("a schedule's name", name)
        self.timing = timing
        self._core = core
        self._options = check_options(options, declared_by=f"schedule {name!r}")
        self._first_draft = draft(core, job, payload, self._options)
        self._named = (job, deepcopy(payload)) if isinstance(job, str) else None
        self._declared_at = monotonic() + core.clock_offset

    @property
    def age(self) -> float:
        """Seconds since it was declared. A tick in that time is due, though no worker saw it."""
        return monotonic() + self._core.clock_offset - self._declared_at

    def draft(self) -> Draft:
        """A handler may have been registered below its schedule, so a name is looked up again."""
        if self._named is None:
            return self._first_draft
        return draft(self._core, *self._named, self._options)


def declare(core: Core, new: Declaration) -> None:
    earlier = core.schedules.setdefault(new.name, new)
    # A script that is both run and imported says everything twice.
    if (earlier.timing, earlier.draft()) != (new.timing, new.draft()):
        raise OptionError(f"the schedule {new.name!r} is declared already, in another way")


def encode_draft(job: Draft) -> str:
    return msgspec.json.encode(job).decode()


def decode_draft(text: str) -> Draft:
    return msgspec.json.decode(text, type=Draft)
