"""Secrets in a run's state. Each is encrypted by itself, so the runtime moves it without a key.

A key is secret throughout a run, children included, if any step's annotations say so.
"""

from __future__ import annotations

from typing import Any

import msgspec

from queuety.errors import OptionError
from queuety.jobs.policy import decode_policy
from queuety.jobs.secrets import Secrets, is_in_attempt
from queuety.serialization import Keyring, decode_json
from queuety.serialization.json_values import Hidden, map_encrypted
from queuety.serialization.secret_types import holds_secret, mentions_secret
from queuety.serialization.secrets import secret_keys
from queuety.support import redaction
from queuety.workflows.plan import Kind, Plan, SecretKeys, Step, Work

_NO_LIMIT = 2**63  # the state as a whole is measured


def declared_by(name: str, secrets: Secrets, step: Step) -> set[str]:
    """The keys of the state that one of this step's functions calls secret."""
    state, item, *_ = (*secrets.parameter_types, None, None)
    keys = set(_keys_of(name, state))
    if step.kind is not Kind.FOR_EACH:
        return keys | _keys_of(name, secrets.result_type)
    if mentions_secret(item):
        keys.add(step.key)
    if secrets.in_result:  # a name will do for outputs that are dropped, as its jobs keep theirs
        keys.add(step.result_key or f"{step.key} results")
    return keys


def protect(plan: Plan, keys: set[str], keyring: Keyring) -> None:
    """Make these keys secret in the plan and in its children."""
    keyring.require(f"the workflow {plan.name!r}")
    plans = list(plan.family())
    steps = [step for each in plans for step in each.steps]
    for step in steps:
        if step.key in keys and step.kind in (Kind.REPEAT_UNTIL, Kind.WAIT_FOR_WORKFLOWS):
            raise OptionError(f"{step.kind} reads {step.key!r}, so that key cannot be secret")
        for work in filter(None, (*step.work, step.undo)):
            _flag(work)
    listed = {step.key for step in steps if step.kind in (Kind.FOR_EACH, Kind.START_WORKFLOWS)}
    for each in plans:
        each.secret = SecretKeys(sorted(keys - listed), sorted(keys & listed))


def encrypt_state(state: dict[str, Any], secret: SecretKeys, keyring: Keyring) -> dict[str, Any]:
    return {key: _encrypt_entry(key, value, secret, keyring) for key, value in state.items()}


def encrypt_signal(plan: Plan, name: str, text: str, keyring: Keyring) -> str:
    """By the keys under which the run will store it."""
    assert plan.secret
    data = decode_json(text)
    keys = {step.result_key for step in plan.steps if name in step.signals} or {None}
    if isinstance(data, dict) and None in keys:
        data = encrypt_state(data, plan.secret, keyring)
    elif key := min({key or name for key in keys} & plan.secret.all, default=None):
        data = _encrypt_entry(key, data, plan.secret, keyring)
    return msgspec.json.encode(data).decode()


def encrypt(value: Any, keyring: Keyring) -> Any:
    if value is None:
        return None
    return decode_json(keyring.encrypt(Hidden(value, value), _NO_LIMIT, "the workflow"))


def decrypt(data: Any, keyring: Keyring) -> Any:
    def plain(text: str) -> Any:
        text, secrets = keyring.decrypt(text)
        if is_in_attempt():  # anywhere else, the thread would keep them for good
            redaction.remember(secrets)
        return decode_json(text)

    return map_encrypted(data, plain)


def _encrypt_entry(key: str, value: Any, secret: SecretKeys, keyring: Keyring) -> Any:
    if key in secret.lists and isinstance(value, list):
        return [encrypt_item(item, keyring) for item in value]
    return encrypt(value, keyring) if key in secret.all else value


def encrypt_item(item: Any, keyring: Keyring) -> Any:
    if isinstance(item, dict):  # it may become a child's state
        return {key: encrypt(value, keyring) for key, value in item.items()}
    return encrypt(item, keyring)


def _keys_of(name: str, annotation: Any) -> frozenset[str]:
    keys = secret_keys(annotation)
    if keys is None and holds_secret(annotation, wrappers=False):
        raise OptionError(
            f"the step {name} must say which keys of the state are secret: "
            "annotate the state, or what it returns, with a TypedDict that has Secret fields"
        )
    return keys or frozenset()


def _flag(work: Work) -> None:
    job = work.job
    job.policy = msgspec.structs.replace(decode_policy(job.policy), encrypted=True).encode()
