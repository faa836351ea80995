"""The members of a batch or a chain, in any of the forms they may take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from queuety import checks
from queuety.dispatch.drafting import draft
from queuety.dispatch.pending import PendingJob
from queuety.errors import JobStateError, OptionError, PayloadError
from queuety.jobs.drafts import Draft
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.job import Job
from queuety.jobs.options import CheckedOptions, check_options
from queuety.jobs.payloads import encode_job

if TYPE_CHECKING:
    from queuety.core import Core

Item: TypeAlias = Job | PendingJob | Mapping[str, Any]


def several(what: str, items: Iterable[Item]) -> Iterable[Item]:
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | Mapping):
        raise checks.refusal(what, "a list or other iterable of jobs", items)
    return items


def draft_items(
    core: Core, items: Iterable[Item], defaults: CheckedOptions, *, first: int = 0
) -> Iterator[Draft]:
    drafter = _Drafter(core, defaults)
    for position, item in enumerate(items, first):
        try:
            yield drafter.draft(item) if isinstance(item, Job) else draft_item(core, item, defaults)
        except (OptionError, PayloadError, JobStateError) as error:
            raise type(error)(f"item {position}: {error}") from error.__cause__


def draft_item(core: Core, item: Item, defaults: CheckedOptions) -> Draft:
    if isinstance(item, Job):
        return draft(core, item, None, defaults)
    if isinstance(item, PendingJob):
        drafted = item._draft(defaults)
        if item._connection is not None:
            raise OptionError("give the connection to the whole batch or chain, not to one job")
        return drafted
    if not isinstance(item, Mapping) or "handler" not in item:
        raise checks.refusal("it", 'a job, a PendingJob or a dict with a "handler"', item)
    options = dict(item)
    handler, payload = options.pop("handler"), options.pop("payload", None)
    return draft(core, handler, payload, {**defaults, **check_options(options)})


class _Drafter:
    """Neighbours in a batch mostly differ in their payloads alone, so one draft serves for many."""

    def __init__(self, core: Core, defaults: CheckedOptions) -> None:
        self._core = core
        self._defaults = defaults
        self._max_bytes = core.settings.max_payload_bytes
        self._class: type[Job] | None = None
        self._handler: ClassHandler
        self._pattern: Draft

    def draft(self, job: Job) -> Draft:
        if type(job) is self._class and not self._handler.options(job):
            return replace(self._pattern, payload=encode_job(job, self._max_bytes))
        drafted = draft(self._core, job, None, self._defaults)
        if type(job) is not self._class and drafted.policy is None:
            self._remember(job, drafted)
        return drafted

    def _remember(self, job: Job, drafted: Draft) -> None:
        handler = self._core.registry.of_class(type(job))
        if not handler.options(job):
            self._class, self._handler, self._pattern = type(job), handler, replace(drafted)
