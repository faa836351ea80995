"""Checking and encoding a job, so that nothing bad ever reaches the database."""

from __future__ import annotations

from queuety.dispatch.protocol import DispatchCore
from queuety.errors import OptionError, PayloadError
from queuety.jobs import chunks, tags
from queuety.jobs.calls import call_class_of
from queuety.jobs.drafts import Draft, make_draft, merged_options
from queuety.jobs.handlers import ClassHandler, Handler, NamedHandler
from queuety.jobs.job import Job
from queuety.jobs.options import CheckedOptions
from queuety.serialization import decode_job, encode_json, is_encrypted
from queuety.serialization.json_values import ENCRYPTED_END
from queuety.support import checks

_TWIN_OPTIONS = frozenset({"unique", "unique_for", "debounce_for"})


def draft(
    core: DispatchCore,
    job: Job | str,
    payload: object,
    options: CheckedOptions,
    *,
    is_template: bool = False,
) -> Draft:
    """What the dispatch says wins, then the class or handler, then the settings.

    A template is a schedule's job, which is drafted once and run many times. It inherits no tags.
    """
    name, text, declared = encode(core, job, payload, is_template=is_template)
    if options and "chunk_size" not in declared and "provisional" not in declared:
        chunks.refuse_options(name, options)
    inherited = None if is_template else tags.inherited()
    if declared or options or inherited:
        options = merged_options(declared, options, text, inherited, is_typed=isinstance(job, Job))
        if not _TWIN_OPTIONS.isdisjoint(options):
            _say_how_to_find_twins(core, core.registry.cached(name), options)
    return make_draft(name, text, options, core.settings.max_attempts)


def _say_how_to_find_twins(
    core: DispatchCore, handler: Handler | None, options: CheckedOptions
) -> None:
    if isinstance(handler, ClassHandler):
        options["aliases"] = handler.aliases
    # By the handler and not the payload, so that a key finds its twin when one's secret is None.
    may_have_secrets = (
        isinstance(handler, ClassHandler | NamedHandler) and handler.has_secret_fields
    )
    if core.settings.encryption_keys and (may_have_secrets or "encrypted" in options):
        options["keyring"] = core.registry.keyring


def encode(
    core: DispatchCore, job: Job | str, payload: object, *, is_template: bool = False
) -> tuple[str, str, CheckedOptions]:
    """The handler's name, the payload as JSON, and the options that the handler declares."""
    if isinstance(job, Job):
        if payload is not None:
            raise OptionError("a job object is its own payload; give its options as keywords")
        handler = core.registry.of_class(type(job))
        text = handler.encode(job, core.settings.max_payload_bytes, is_template=is_template)
        return handler.name, text, _declared(handler, job, text)
    if isinstance(job, type) and issubclass(job, Job):
        raise OptionError(f"{job.__name__} is a class: give an instance, {job.__name__}(...)")
    if not isinstance(job, str):
        refuse_bare_function(job)
        raise checks.refusal("a job", "an instance of a Job class, or a handler's name", job)
    return _encode_named(core, checks.name("a handler's name", job), payload)


def refuse_bare_function(job: object) -> None:
    if cls := call_class_of(job):
        raise OptionError(f"{cls.__name__} is a function: give a call, {cls.__name__}.pending(...)")


def _encode_named(
    core: DispatchCore, name: str, payload: object
) -> tuple[str, str, CheckedOptions]:
    if payload is not None and not isinstance(payload, dict):
        raise PayloadError(f"the payload of {name!r} must be a dict, not {type(payload).__name__}")
    text = encode_json(dict(payload or {}), core.settings.max_payload_bytes)
    handler = core.registry.find(name)
    if handler is None:
        return name, text, {"provisional": True}
    job, max_bytes = None, core.settings.max_payload_bytes
    if isinstance(handler, ClassHandler):
        job = decode_job(handler.cls, text)
        if handler.has_secret_fields and is_encrypted(encoded := handler.encode(job, max_bytes)):
            text = encoded
    elif handler.secrets and handler.secrets.in_dict:
        text = handler.secrets.encode_dict(name, dict(payload or {}), max_bytes)
    return handler.name, text, _declared(handler, job, text)


def _declared(handler: Handler, job: object, payload: str) -> CheckedOptions:
    options, secrets = handler.options(job), handler.secrets
    if secrets and (secrets.in_result or payload.endswith(ENCRYPTED_END)):
        secrets.keyring.require(f"the result of {handler.name}")
        return {**options, "encrypted": True}
    return options
