"""A job's payload: its constructor's parameters, rebuilt by their annotations."""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

from queuety.serialization.arguments import Arguments, ArgumentsCodec
from queuety.serialization.codec import Codec, may_be_rounded, may_differ
from queuety.serialization.encryption import Keyring
from queuety.serialization.errors import Fault
from queuety.serialization.json_values import (
    CORRECTIONS_KEY,
    HasSecret,
    TooDeep,
    decode_json,
    decode_with_literals,
    encode_json,
    revealed,
    to_bytes,
    write,
)
from queuety.serialization.objects import Record
from queuety.serialization.parameters import parameters_of, resolve_in_function
from queuety.serialization.pydantic_models import JobModel, is_model, reads_extra_keys
from queuety.serialization.secret_types import holds_secret

T = TypeVar("T")


def encode_job(
    job: object, max_bytes: int, keyring: Keyring | None, *, is_template: bool = False
) -> str:
    """Write the job's payload as a JSON object, refusing what would not come back equal.

    A template is run many times, so what its constructor generates is left for each run to make.
    With no `keyring` its secrets are in plain text, which must not be stored.
    """
    cls: type = type(job)
    try:
        data = _plan(cls).dump(job, 0)
        try:
            text = write(data, max_bytes, cls.__name__)
            if not may_differ.get():
                return text
        except HasSecret:
            text = write(revealed(data), max_bytes, cls.__name__)
            correction = _correction(job, text, is_template) if may_differ.get() else {}
            may_differ.set(False)
            return _with_secrets(data, correction, max_bytes, keyring, cls.__name__)
        correction = _correction(job, text, is_template)
    except Fault as fault:
        raise fault.describe(cls.__name__) from None
    except RecursionError:
        raise TooDeep().describe(cls.__name__) from None
    may_differ.set(False)
    if not correction:
        return text
    try:
        entry = write({CORRECTIONS_KEY: correction}, max_bytes, cls.__name__)
    except HasSecret:
        return _with_secrets(data, correction, max_bytes, keyring, cls.__name__)
    return entry if text == "{}" else f"{text[:-1]},{entry[1:]}"


def has_secret_fields(cls: type) -> bool:
    """Whether a job of this class may have a secret in its payload."""
    if not issubclass(cls, Arguments):
        with suppress(Fault):
            parts = [cls] if is_model(cls) else [each.annotation for each in parameters_of(cls)]
            return any(map(holds_secret, [*parts, *vars(cls).get("__orig_bases__", ())]))
        return False
    for parameter in cls._signature.parameters.values():
        with suppress(Fault):
            if holds_secret(resolve_in_function(parameter.annotation, cls._function)):
                return True
    return False


def dump_job(job: object) -> Any:
    """Its payload as data, with the secrets marked. None if it has no such form."""
    cls: type = type(job)
    with suppress(Fault):
        return _plan(cls).dump(job, 0)
    return None


def decode_job(cls: type[T], text: str) -> T:
    """Rebuild a job. A new field takes its default, and a removed one is ignored."""
    job_class: type = cls  # mypy does not see that type[T] is hashable
    try:
        data = decode_json(text)
        correction = data.pop(CORRECTIONS_KEY, None) if type(data) is dict else None
        job: T = _plan(job_class).load(data)
        if may_be_rounded.get():
            job = _unrounded(job, text, data)
        return job if correction is None else _corrected(job, correction)
    except Fault as fault:
        raise fault.describe(cls.__name__) from fault.__cause__
    except RecursionError:
        raise TooDeep().describe(cls.__name__) from None


def check_input(cls: type, data: dict[str, Any], max_bytes: int) -> dict[str, Any]:
    """Check a payload that a person wrote. Unlike a stored one, it may have no unknown key."""
    from queuety.serialization.raw_input import checked_input

    job: object = decode_job(cls, encode_json(data, max_bytes))
    try:
        checked: dict[str, Any] = checked_input(job, data)
    except Fault as fault:
        raise fault.describe(cls.__name__) from None
    return checked


def _with_secrets(
    data: Any, correction: dict[str, Any], max_bytes: int, keyring: Keyring | None, what: str
) -> str:
    if keyring:
        return keyring.encrypt(data, max_bytes, what, correction)
    whole = {**data, CORRECTIONS_KEY: correction} if correction else data
    return write(revealed(whole), max_bytes, what)


def _correction(job: object, text: str, is_template: bool) -> dict[str, Any]:
    from queuety.serialization.corrections import Comparison

    cls: type = type(job)
    if reads_extra_keys(cls) or not text.startswith("{"):
        return {}
    try:
        rebuilt = _plan(cls).load(decode_json(text))
    except Fault as fault:
        raise Fault(f"cannot be rebuilt from the attributes that it has kept: {fault}") from None
    comparison = Comparison()
    correction = comparison.of_objects(job, rebuilt)
    if not comparison.unequal:
        return correction
    if _has_arguments(rebuilt, text):  # so what differs was generated, such as an id or a client
        fixed_parts = Comparison(replaces_attributes=False)
        return fixed_parts.of_objects(job, rebuilt) if is_template else correction
    # The constructor was given changed arguments, so nothing that it made of them can be trusted.
    if comparison.lost or not _has_arguments(_corrected(rebuilt, correction), text):
        name = (comparison.lost or comparison.unequal)[0]
        raise Fault(
            f"the constructor changes its arguments, and {name!r} would not come back equal; "
            "keep each argument as it is given"
        )
    return correction


def _has_arguments(job: object, text: str) -> bool:
    cls: type = type(job)
    with suppress(Fault, ValueError):
        return to_bytes(_plan(cls).dump(job, 0)).decode() == text
    return False


def _corrected(job: T, correction: Any) -> T:
    from queuety.serialization.corrections import corrected

    try:
        job = corrected(job, correction)
    except (AttributeError, TypeError, ValueError) as error:
        raise Fault(f"the stored {CORRECTIONS_KEY} entry is corrupt: {error}") from None
    return job


def _unrounded(job: T, text: str, data: Any) -> T:
    """Build the job again if a `Decimal` was written as a number, and so read through a float."""
    from queuety.serialization.raw_input import with_exact_decimals

    cls: type = type(job)
    literal = decode_with_literals(text)
    if type(literal) is dict:
        literal.pop(CORRECTIONS_KEY, None)
    exact = with_exact_decimals(job, literal)
    if exact != data:
        job = _plan(cls).load(exact)
    may_be_rounded.set(False)
    return job


@lru_cache(maxsize=4096)
def _plan(cls: type) -> Codec:
    from queuety.serialization.codec_lookup import codec_for  # slow to import, with all its types

    if issubclass(cls, Arguments):
        return ArgumentsCodec(cls)
    return JobModel(cls) if is_model(cls) else Record(cls, (), codec_for)
