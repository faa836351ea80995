"""The members of a batch or a chain, in any of the forms they may take."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias, cast

from msgspec.structs import replace

from queuety.dispatch.drafting import draft, refuse_bare_function
from queuety.dispatch.pending import PendingJob, parts_of
from queuety.dispatch.protocol import DispatchCore
from queuety.errors import JobStateError, OptionError, PayloadError
from queuety.jobs import tags
from queuety.jobs.drafts import Draft
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.job import Job
from queuety.jobs.options import CheckedOptions, check_options, overridden
from queuety.jobs.policy import only_tags, policy_of_tags
from queuety.serialization import decode_json, encode_job
from queuety.support import checks

Item: TypeAlias = Job | PendingJob | Mapping[str, Any]


def several(what: str, items: Iterable[Item]) -> Iterable[Item]:
    if not isinstance(items, Iterable) or isinstance(items, str | bytes | Mapping):
        raise checks.refusal(what, "a list or other iterable of jobs", items)
    return items


def draft_items(
    core: DispatchCore, items: Iterable[Item], defaults: CheckedOptions, *, first: int = 0
) -> Iterator[Draft]:
    drafter = _Drafter(core, defaults)
    for position, item in enumerate(items, first):
        try:
            if isinstance(item, Job):
                yield drafter.draft(item)
            elif isinstance(item, PendingJob) and isinstance(job := _bare_job(item), Job):
                yield drafter.draft(job)
            else:
                yield draft_item(core, item, defaults)
        except (OptionError, PayloadError, JobStateError) as error:
            raise type(error)(f"item {position}: {error}") from error.__cause__


def draft_item(core: DispatchCore, item: Item, defaults: CheckedOptions) -> Draft:
    if isinstance(item, Job):
        return draft(core, item, None, defaults)
    if isinstance(item, PendingJob):
        job, payload, own, connection = parts_of(item)
        if connection is not None:
            raise OptionError("give the connection to the whole batch or chain, not to one job")
        return draft(core, job, payload, overridden(defaults, own))
    refuse_bare_function(item)
    if not isinstance(item, Mapping) or "handler" not in item:
        raise checks.refusal("it", 'a job, a PendingJob or a dict with a "handler"', item)
    options = dict(item)
    handler, payload = options.pop("handler"), options.pop("payload", None)
    return draft(core, handler, payload, overridden(defaults, check_options(options)))


def callback_item(job: Item | str, payload: object) -> Item:
    """The arguments of `catch` and its like, as one item."""
    is_item = payload is None and not isinstance(job, str | type)
    item: Any = job if is_item else {"handler": job, "payload": payload}
    return cast(Item, item)


def draft_callback(core: DispatchCore, kind: str, item: Item, defaults: CheckedOptions) -> Draft:
    if not isinstance(item, Job | PendingJob | Mapping):
        refuse_bare_function(item)
        raise checks.refusal(f"the {kind} callback", "a job or a handler's name", item)
    return draft_item(core, item, defaults)


def _bare_job(pending: PendingJob) -> Job | str | None:
    """The job that it holds, if it adds nothing to that."""
    job, payload, options, connection = parts_of(pending)
    return job if payload is None and connection is None and not options else None


def _has_only_tags(drafted: Draft) -> bool:
    return drafted.policy is None or only_tags(drafted.policy) is not None


class _Drafter:
    """Neighbours in a batch mostly differ in their payloads alone, so one draft serves for many."""

    def __init__(self, core: DispatchCore, defaults: CheckedOptions) -> None:
        self._core = core
        self._defaults = defaults
        self._max_bytes = core.settings.max_payload_bytes
        self._keyring = core.registry.keyring
        self._class: type[Job] | None = None
        self._handler: ClassHandler
        self._pattern: Draft
        self._inherited: tags.Tags | None = None
        self._declared_tags: tags.GivenTags | None = None
        self._tag_fields: tuple[str, ...] = ()

    def draft(self, job: Job) -> Draft:
        if (inherited := tags.inherited()) != self._inherited:  # a generator may enter a block
            self._class, self._inherited = None, inherited
        if type(job) is self._class and self._handler.has_fixed_options(job):
            drafted = replace(
                self._pattern, payload=encode_job(job, self._max_bytes, self._keyring)
            )
            return self._with_own_tags(drafted, self._tag_fields) if self._tag_fields else drafted
        drafted = draft(self._core, job, None, self._defaults)
        if type(job) is not self._class and _has_only_tags(drafted):
            self._remember(job, drafted)
        return drafted

    def _remember(self, job: Job, drafted: Draft) -> None:
        handler = self._core.registry.of_class(type(job))
        if handler.has_fixed_options(job) and not handler.has_secret_fields:
            self._class, self._handler, self._pattern = type(job), handler, replace(drafted)
            declared = handler.options(job)
            self._declared_tags = declared.get("tags")
            self._tag_fields = {**declared, **self._defaults}.get("tag_fields", ())

    def _with_own_tags(self, drafted: Draft, fields: tuple[str, ...]) -> Draft:
        of_payload = tags.from_fields(fields, decode_json(drafted.payload), is_typed=True)
        given = self._defaults.get("tags")
        drafted.policy = policy_of_tags(
            tags.combined(self._inherited, self._declared_tags, of_payload, given)
        )
        return drafted
