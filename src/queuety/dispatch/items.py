"""The members of a batch or a chain, in any of the forms they may take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from queuety import checks
from queuety.dispatch.drafting import draft
from queuety.dispatch.pending import PendingJob
from queuety.errors import JobStateError, OptionError, PayloadError
from queuety.jobs.drafts import Draft
from queuety.jobs.job import Job
from queuety.jobs.options import CheckedOptions, check_options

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
    for position, item in enumerate(items, first):
        try:
            yield draft_item(core, item, defaults)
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
