"""What Queuety needs of the machine: an operating system, and what only an extra installs."""

import re
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from queuety.errors import ConfigurationError


def require_posix() -> None:
    """Refuse Windows by name, before an import of `fcntl` fails there."""
    if sys.platform.startswith("win"):
        raise ConfigurationError("Queuety does not support Windows: use WSL or a Linux container")


def require(module: str, extra: str) -> ModuleType:
    """Import a module that `extra` installs, or say what to install."""
    try:
        return import_module(module)
    except ImportError as error:
        packages = " ".join(f'"{package}"' for package in _packages_of(extra) or [module])
        raise ConfigurationError(
            f"{module} is missing. It comes with Queuety's [{extra}] extra: pip install {packages}"
        ) from error


def _packages_of(extra: str) -> list[str]:
    from importlib import metadata  # slow to import

    with suppress(metadata.PackageNotFoundError):
        lines = "\n".join(metadata.requires("queuety") or ())
        return re.findall(rf"(?m)^(.+?) *; *extra == .{extra}.$", lines)
    return []
