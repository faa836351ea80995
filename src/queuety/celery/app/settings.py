"""`app.conf`."""

from __future__ import annotations

import pkgutil
from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from queuety.celery.runtime.vocabulary import (
    DEFAULTS,
    UNUSED_DEFAULTS,
    check_setting,
    setting_named,
    spellings,
)
from queuety.errors import ConfigurationError

_MISSING = object()
_FORMER_PREFIXES = ("CELERY_", "CELERYD_", "CELERYBEAT_", "BROKER_")


class Settings:
    """What was set here wins, then the configuration object, then the default.

    The object is read at each use, so that Django's `override_settings` takes effect.
    """

    __slots__ = ("__dict__", "_defaults", "_is_loaded", "_namespace", "_source")

    def __init__(self) -> None:
        self._defaults = {**DEFAULTS, **deepcopy(UNUSED_DEFAULTS), "beat_schedule": {}}
        self._source: Any = {}
        self._namespace = ""
        self._is_loaded = True

    def update(self, *mappings: Mapping[str, Any], **settings: Any) -> None:
        """Change these settings."""
        for key, value in dict(*mappings, **settings).items():
            self[key] = value

    def get(self, key: str, default: Any = None) -> Any:
        """A setting, or `default` if there is none of that name."""
        return getattr(self, key, default)

    def setdefault(self, key: str, default: Any = None) -> Any:
        """A setting, which is first set to `default` if there is none of that name."""
        if key not in self:
            self[key] = default
        return self[key]

    def keys(self) -> list[str]:
        """The names of the settings that have a default or were set here."""
        return list({**self._defaults, **vars(self)})

    def items(self) -> list[tuple[str, Any]]:
        """Each of `keys`, with its value."""
        return [(key, self[key]) for key in self]

    # `mock.patch.dict` restores from this, so it leaves out what the configuration object gives.
    def copy(self) -> dict[str, Any]:
        """The settings that were set here."""
        return dict(vars(self))

    def clear(self) -> None:
        """Forget the settings that were set here."""
        vars(self).clear()

    def __iter__(self) -> Iterator[str]:
        return iter(self.keys())

    def __getattr__(self, key: str) -> Any:
        if key.startswith("_"):
            raise AttributeError(key)
        self._load()
        name = setting_named(key)
        if name in vars(self):
            return vars(self)[name]
        for spelling in self._spellings(name):
            if (value := self._read(spelling)) is not _MISSING:
                return value
        if name not in self._defaults:
            raise AttributeError(f"there is no setting {key!r}")
        return self._defaults[name]

    def __setattr__(self, key: str, value: Any) -> None:
        if key not in self.__slots__:
            check_setting(key, value)
        super().__setattr__(setting_named(key), value)

    def __delattr__(self, key: str) -> None:
        super().__delattr__(setting_named(key))

    def __getitem__(self, key: str) -> Any:
        if key not in self:
            raise KeyError(key)
        return getattr(self, key)

    def __setitem__(self, key: str, value: Any) -> None:
        setattr(self, key, value)

    def __delitem__(self, key: str) -> None:
        delattr(self, key)

    def __contains__(self, key: str) -> bool:
        return self.get(key, _MISSING) is not _MISSING

    def _read_from(self, source: object, namespace: str | None) -> None:
        self._source, self._is_loaded = source, False
        self._namespace = f"{namespace.rstrip('_')}_" if namespace else ""
        # A name may be that of a module still being imported, and Django's settings load on use.
        if not (isinstance(source, str) or type(source).__name__ == "LazySettings"):
            self._load()

    def _load(self) -> None:
        if self._is_loaded:
            return
        if isinstance(self._source, str):
            try:
                self._source = pkgutil.resolve_name(self._source)
            except (ImportError, AttributeError) as error:
                message = f"cannot read the settings in {self._source!r}: {error}"
                raise ConfigurationError(message) from error
        for key in self._source if isinstance(self._source, Mapping) else dir(self._source):
            if self._namespace and key.startswith(self._namespace):
                check_setting("CELERY_" + key.removeprefix(self._namespace), self._read(key))
            elif key.startswith(_FORMER_PREFIXES) or (key.islower() and key[0] != "_"):
                check_setting(key, self._read(key))
        self._is_loaded = True

    def _spellings(self, name: str) -> list[str]:
        return [*([self._namespace + name.upper()] if self._namespace else []), *spellings(name)]

    def _read(self, key: str) -> Any:
        if isinstance(self._source, Mapping):
            return self._source.get(key, _MISSING)
        return getattr(self._source, key, _MISSING)
