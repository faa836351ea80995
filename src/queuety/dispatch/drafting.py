"""Checking and encoding a job, so that nothing bad ever reaches the database."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety import checks
from queuety.errors import OptionError, PayloadError
from queuety.jobs.drafts import Draft, make_draft
from queuety.jobs.handlers import ClassHandler
from queuety.jobs.job import Job
from queuety.jobs.options import CheckedOptions
from queuety.jobs.payloads import encode_json

if TYPE_CHECKING:
    from queuety.core import Core


def draft(core: Core, job: Job | str, payload: object, options: CheckedOptions) -> Draft:
    """What the dispatch says wins, then the class or handler, then the settings."""
    name, text, declared = encode(core, job, payload)
    return make_draft(name, text, {**declared, **options}, core.settings.max_attempts)


def encode(core: Core, job: Job | str, payload: object) -> tuple[str, str, CheckedOptions]:
    """The handler's name, the payload as JSON, and the options that the handler declares."""
    if isinstance(job, Job):
        if payload is not None:
            raise OptionError("a job object is its own payload; give its options as keywords")
        handler = core.registry.of_class(type(job))
        return (
            handler.name,
            handler.encode(job, core.settings.max_payload_bytes),
            handler.options(job),
        )
    if isinstance(job, type) and issubclass(job, Job):
        raise OptionError(f"{job.__name__} is a class: give an instance, {job.__name__}(...)")
    if not isinstance(job, str):
        raise checks.refusal("a job", "an instance of a Job class, or a handler's name", job)
    return _encode_named(core, checks.name("a handler's name", job), payload)


def _encode_named(core: Core, name: str, payload: object) -> tuple[str, str, CheckedOptions]:
    if payload is not None and not isinstance(payload, dict):
        raise PayloadError(f"the payload of {name!r} must be a dict, not {type(payload).__name__}")
    text = encode_json(dict(payload or {}), core.settings.max_payload_bytes)
    handler = core.registry.find(name)
    if handler is None:
        return name, text, {"provisional": True}
    job = handler.restore(text) if isinstance(handler, ClassHandler) else None
    return handler.name, text, handler.options(job)
