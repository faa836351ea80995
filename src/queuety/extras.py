"""Importing what only an extra installs."""

from importlib import import_module
from types import ModuleType

from queuety.errors import ConfigurationError


def require(module: str, extra: str) -> ModuleType:
    try:
        return import_module(module)
    except ImportError as error:
        raise ConfigurationError(
            f"{module} is missing: install Queuety with its {extra} extra, "
            f'as in pip install ".[{extra}]"'
        ) from error
