"""A job that has been checked and encoded, and is ready to be written."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

import msgspec

from queuety.errors import OptionError
from queuety.jobs import tags
from queuety.jobs.options import CheckedOptions, Priority
from queuety.jobs.policy import Debounce, Policy, decode_policy
from queuety.serialization import Keyring, canonical, decode_json, decode_payload, is_encrypted
from queuety.support.digests import sha256_hex


class Draft(msgspec.Struct, array_like=True, gc=False):
    """Schedules, batches and workflows store it as an array, so no field may move.

    A new field comes last, and is empty by default. Older releases drop it from a batch's callback,
    so one that must not be lost is an option of `Policy` too, as `unique_key` is.
    """

    handler: str
    payload: str
    queue: str
    priority: int
    max_attempts: int
    policy: str | None = None
    delay: float = 0
    not_before: float | None = None
    after: tuple[int, ...] = ()
    unique_key: str | None = None
    gate: str | None = None  # the first limit it has to pass
    owner: str | None = None  # "kind:id" of whatever is told when the job ends
    branch_token: str | None = None  # which round and branch of a workflow's step this is
    alias_keys: tuple[str, ...] = ()  # what `unique_key` would be under other names and keys

    @property
    def unique_keys(self) -> tuple[str, ...]:
        return (self.unique_key, *self.alias_keys) if self.unique_key else ()

    @property
    def debounce(self) -> Debounce | None:
        has_word = self.policy and '"debounce":' in self.policy  # far quicker than decoding
        return decode_policy(self.policy).debounce if has_word else None

    @property
    def sequence(self) -> str | None:
        has_word = self.policy and '"sequence_key":' in self.policy
        return decode_policy(self.policy).sequence if has_word else None

    def refuse_debounce(self, where: str) -> None:
        """For a job that others count on, so that it can be neither replaced nor superseded."""
        if self.debounce:
            raise OptionError(f"{self.handler}: debounce_for cannot be used in {where}")


def make_draft(handler: str, payload: str, options: CheckedOptions, max_attempts: int) -> Draft:
    """`options` are merged already, and may hold any field of `Policy` too."""
    draft = Draft(
        handler,
        payload,
        options.get("queue", "default"),
        options.get("priority", _NORMAL),
        options.get("max_attempts", max_attempts),
    )
    if not options.keys() <= _ROW_OPTIONS:
        _add_policy(draft, options)
        delay = options.get("delay", 0)
        if isinstance(delay, datetime):
            draft.not_before = delay.timestamp()
        else:
            draft.delay = delay
        draft.after = options.get("after", ())
    return draft


def merged_options(
    declared: CheckedOptions,
    given: CheckedOptions,
    payload: str,
    inherited: tags.Tags | None,
    *,
    is_typed: bool = False,
) -> CheckedOptions:
    """What is given wins over what the job declares. Its tags are gathered from every source."""
    options = {**declared, **given}
    if inherited or "tags" in options or "tag_fields" in options:
        fields = options.pop("tag_fields", None)
        of_payload = fields and tags.from_fields(fields, _readable(payload), is_typed=is_typed)
        options["tags"] = tags.combined(
            inherited, declared.get("tags"), of_payload, given.get("tags")
        )
        if not options["tags"]:
            del options["tags"]
    return options


def _readable(payload: str) -> Any:
    """A secret stays a placeholder, since its mask would pass for the text of a tag."""
    return decode_json(payload) if is_encrypted(payload) else decode_payload(payload)


def make_policy(handler: str, options: CheckedOptions) -> Policy:
    if "concurrency_limit" in options and "concurrency_group" not in options:
        raise OptionError(f"{handler}: concurrency_limit needs a concurrency_group to count in")
    if options.get("fair_weight", 1) != 1 and "fair_key" not in options:
        raise OptionError(f"{handler}: fair_weight needs a fair_key to apply to")
    if "sequence_on_burial" in options and "sequence_key" not in options:
        raise OptionError(f"{handler}: sequence_on_burial needs a sequence_key")
    fields = {name: value for name, value in options.items() if name in _POLICY_FIELDS}
    if not options.get("provisional"):
        fields.pop("max_attempts", None)
    if "rate_limits" in fields or isinstance(fields.get("rate_limit"), list):
        fields.setdefault("rate_limits", tuple(fields.pop("rate_limit", ())))
    if isinstance(moment := fields.get("expires_after"), datetime):
        fields.setdefault("expires_at", min(max(moment.timestamp(), 0), _LAST_MOMENT))
    if "expires_at" in fields:
        fields.pop("expires_after", None)
    return Policy(**fields)


def _digests(draft: Draft, key: str | bool, options: CheckedOptions) -> list[str]:
    """What a job shares with its twins, under each of its names and each encryption key."""
    keyring: Keyring | None = options.get("keyring")
    if key is True:
        identity = canonical(keyring.plain(draft.payload) if keyring else draft.payload)
    else:
        identity = b"key " + ascii(key).encode()
    names = dict.fromkeys((draft.handler, *options.get("aliases", ())))
    messages = [name.encode() + b"\0" + identity for name in names]
    if keyring:
        return [digest for message in messages for digest in keyring.digests(message)]
    return [sha256_hex(message) for message in messages]


def _debounce(draft: Draft, options: CheckedOptions) -> Debounce:
    if "debounce_for" not in options:
        given = min(_DEBOUNCE_OPTIONS & options.keys())
        raise OptionError(f"{draft.handler}: {given} needs debounce_for, the time to wait")
    clashes = {name: options.get(name) for name in ("after", "sequence_key")}
    clashes["unique"] = draft.unique_key
    clashes["handle_many"] = options.get("chunk_size", 1) > 1  # only a chunk's leader takes permits
    for name in filter(clashes.get, clashes):
        raise OptionError(f"{draft.handler}: debounce_for cannot be combined with {name}")
    digests = _digests(draft, options.get("debounce_key", True), options)
    keys = tuple(f"debounce:{digest}" for digest in digests)
    return Debounce(keys, options["debounce_for"], options.get("debounce_max"))


def _add_policy(draft: Draft, options: CheckedOptions) -> None:
    if options.get("unique", "unique_for" in options):
        first, *others = _digests(draft, options.get("unique", True), options)
        draft.unique_key, draft.alias_keys = first, tuple(others)
        options = {**options, "unique_key": draft.unique_key}
    if not _DEBOUNCE_OPTIONS.isdisjoint(options):
        options = {**options, "debounce": _debounce(draft, options)}
    policy = make_policy(draft.handler, options)
    draft.policy = policy.encode()
    if policy.sequence_key:
        if (policy.chunk_size or 1) > 1:
            raise OptionError(f"{draft.handler}: sequence_key cannot be combined with handle_many")
        return  # it may wait at a gate only once its turn has come
    demands = policy.demands(draft.handler, draft.queue, {})
    draft.gate = next((demand.gate for demand in demands if demand.limit), None)
    draft.gate = policy.chunk_gate(draft.handler, draft.queue) or draft.gate


_LAST_MOMENT = datetime(9999, 12, 31, tzinfo=UTC).timestamp()  # that every time zone can show
_NORMAL = Priority.NORMAL.value
_ROW_OPTIONS = frozenset({"queue", "priority", "max_attempts"})
_DEBOUNCE_OPTIONS = frozenset({"debounce_for", "debounce_key", "debounce_max"})
_POLICY_FIELDS = frozenset(Policy.__struct_fields__)
