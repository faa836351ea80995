"""Settings: keywords first, then `QUEUETY_*` variables, then the defaults."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from functools import partial
from typing import Any, TypedDict

import msgspec

from queuety.config.backoff import Backoff, BackoffForm, Duration
from queuety.config.urls import DatabaseUrl
from queuety.errors import ConfigurationError, OptionError
from queuety.support import checks
from queuety.support.extras import require


class EncryptionKeys(tuple[str, ...]):
    """Kept out of tracebacks and logs."""

    def __repr__(self) -> str:
        return f"<{len(self)} encryption keys>"


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    database_url: DatabaseUrl
    max_attempts: int = 3
    retry_backoff: Backoff = Backoff("exponential")
    max_execution_time: float = 300
    stale_timeout: float = 30
    kill_grace: float = 5
    shutdown_grace: float = 25
    worker_sleep: float = 1
    retention_days: float = 7
    max_payload_bytes: int = 4 * 1024 * 1024
    durability: str = "full"
    queue_cost_budgets: Mapping[str, int | None] = {}
    group_cost_budgets: Mapping[str, int | None] = {}
    worker_max_jobs: int | None = None
    worker_max_memory: int | None = None
    table_prefix: str = "queuety_"
    auto_migrate: bool = True
    database_timeout: float = 20
    encryption_keys: tuple[str, ...] = EncryptionKeys()
    buried_retention_days: float | None = None


class SettingKeywords(TypedDict, total=False):
    """The settings, as `Queuety(...)` takes them."""

    database_url: str | os.PathLike[str]
    max_attempts: int
    retry_backoff: BackoffForm
    max_execution_time: Duration
    stale_timeout: Duration
    kill_grace: Duration
    shutdown_grace: Duration
    worker_sleep: Duration
    retention_days: float | timedelta
    max_payload_bytes: int
    durability: str
    queue_cost_budgets: Mapping[str, int | None]
    group_cost_budgets: Mapping[str, int | None]
    worker_max_jobs: int | None
    worker_max_memory: int | None
    table_prefix: str
    auto_migrate: bool
    database_timeout: Duration
    encryption_keys: Sequence[str | bytes] | str | bytes
    buried_retention_days: float | timedelta | None


def load_settings(keywords: Mapping[str, object]) -> Settings:
    for name in keywords.keys() - _CHECKS.keys():
        raise ConfigurationError(checks.unknown("setting", name, _CHECKS))
    values: dict[str, Any] = {}
    try:
        for name, check in _CHECKS.items():
            variable = f"QUEUETY_{name.upper()}"
            if name in keywords:
                values[name] = check(name, keywords[name])
            elif text := os.environ.get(variable, "").strip():
                values[name] = check(f"{name} ({variable})", _from_text(text))
    except OptionError as error:
        raise ConfigurationError(str(error)) from None
    values.setdefault("database_url", DatabaseUrl.parse("database_url", "sqlite:///queuety.db"))
    return Settings(**values)


def _from_text(text: str) -> object:
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return text


def _flag(what: str, value: object) -> bool:
    is_word = isinstance(value, str) or (isinstance(value, int) and value in (0, 1))
    word = str(value).lower() if is_word else ""
    if word not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise checks.refusal(what, "true or false", value)
    return word in ("true", "1", "yes", "on")


def _budgets(what: str, value: object) -> dict[str, int | None]:
    if not isinstance(value, Mapping):
        raise checks.refusal(what, 'names with their budgets, such as {"imports": 10}', value)
    return {
        checks.name(f"a name in {what}", name): _optional_count(f"{what}[{name!r}]", budget)
        for name, budget in value.items()
    }


def _optional_count(what: str, value: object) -> int | None:
    return None if value is None else checks.count(what, value)


def _optional_days(what: str, value: object) -> float | None:
    return None if value is None else checks.days(what, value)


def _table_prefix(what: str, value: object) -> str:
    if not isinstance(value, str) or not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,29}", value):
        raise checks.refusal(what, "1 to 30 letters, digits or underscores, no digit first", value)
    return value


def _encryption_keys(what: str, value: object) -> EncryptionKeys:
    """No message quotes a key."""
    given = value if isinstance(value, list | tuple) else [value]
    texts = [key.decode(errors="replace") if isinstance(key, bytes) else key for key in given]
    if not all(isinstance(text, str) for text in texts):
        raise OptionError(f"{what} must be a list of Fernet keys, as text or bytes")
    keys = [key for text in texts for key in re.split(r"[\s,]+", str(text)) if key]
    for number, key in enumerate(keys, 1):
        if not re.fullmatch(r"[A-Za-z0-9_+/-]{43}=", key):
            raise OptionError(
                f"key {number} of {what} is not a Fernet key, which is 32 bytes in base64: "
                "make one with cryptography.fernet.Fernet.generate_key()"
            )
    if keys:
        require("cryptography", "encryption")
    return EncryptionKeys(dict.fromkeys(key.replace("+", "-").replace("/", "_") for key in keys))


_positive_duration = partial(checks.duration, positive=True)

_CHECKS: dict[str, Callable[[str, Any], object]] = {
    "database_url": DatabaseUrl.parse,
    "max_attempts": checks.count,
    "retry_backoff": Backoff.parse,
    "max_execution_time": checks.duration,
    "stale_timeout": _positive_duration,
    "kill_grace": checks.duration,
    "shutdown_grace": checks.duration,
    "worker_sleep": _positive_duration,
    "retention_days": checks.days,
    "buried_retention_days": _optional_days,
    "max_payload_bytes": checks.count,
    "durability": partial(checks.choice, allowed=("full", "normal")),
    "queue_cost_budgets": _budgets,
    "group_cost_budgets": _budgets,
    "worker_max_jobs": _optional_count,
    "worker_max_memory": _optional_count,
    "table_prefix": _table_prefix,
    "auto_migrate": _flag,
    "database_timeout": _positive_duration,
    "encryption_keys": _encryption_keys,
}
