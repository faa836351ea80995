"""What a URL says of TLS, in the terms of each MySQL driver.

The drivers name these options differently, and take any text for true, even "false".
"""

from __future__ import annotations

import re
import ssl
from collections.abc import Mapping
from enum import IntEnum
from pathlib import Path
from typing import Any

from sqlalchemy.util import asbool

_FILES = ("ca", "capath", "cert", "key")
_DETAILS = (*_FILES, "cipher", "key_password")
_FLAGS = ("", "disabled", "verify_cert", "verify_identity", "check_hostname")


class Mode(IntEnum):
    """MySQL's `--ssl-mode`, weakest first."""

    DISABLED = 0
    PREFERRED = 1
    REQUIRED = 2
    VERIFY_CA = 3
    VERIFY_IDENTITY = 4


def is_tls_option(name: str) -> bool:
    return _short_name(name) in (*_DETAILS, *_FLAGS, "mode")


def driver_options(query: Mapping[str, Any], *, for_mysqlclient: bool) -> dict[str, Any]:
    given = {_short_name(name): value for name, value in query.items() if is_tls_option(name)}
    details = {name.removeprefix("key_"): given[name] for name in _DETAILS if name in given}
    flags = {name: asbool(str(given[name])) for name in _FLAGS if name in given}
    mode = _strongest_mode(given.get("mode"), flags, details)
    if mode is Mode.DISABLED:
        return {"ssl_mode": mode.name} if for_mysqlclient else {"ssl_disabled": True}
    if mode is Mode.PREFERRED:
        return {}
    if mode is Mode.REQUIRED and flags.get("verify_cert") is False:
        details = {name: value for name, value in details.items() if not name.startswith("ca")}
    stamp_files(details)  # for its error, since the drivers' do not name a missing file
    if for_mysqlclient:
        return {"ssl_mode": mode.name, "ssl": details}
    has_authority = bool(details.keys() & {"ca", "capath"})
    if mode >= Mode.VERIFY_CA and not has_authority:  # without one, PyMySQL checks no name
        system = ssl.get_default_verify_paths()
        details |= {"ca": system.cafile, "capath": system.capath}
    names_no_check = not (flags.keys() & {"verify_cert", "verify_identity", "check_hostname"})
    # As in SQLAlchemy, a URL that only names an authority has the server's name checked too.
    details["check_hostname"] = mode is Mode.VERIFY_IDENTITY or (
        has_authority and names_no_check and "mode" not in given
    )
    return {"ssl": details | ({"verify_mode": True} if mode >= Mode.VERIFY_CA else {})}


def _strongest_mode(named: object, flags: dict[str, bool], details: dict[str, Any]) -> Mode:
    asked = [] if named is None else [_mode_named(named)]
    if flags.get("disabled") or Mode.DISABLED in asked:
        return Mode.DISABLED
    if "" in flags:
        asked.append(Mode.REQUIRED if flags[""] else Mode.DISABLED)
    if details or flags.keys() - {"", "disabled"}:
        asked.append(Mode.REQUIRED)
    if flags.get("verify_cert"):
        asked.append(Mode.VERIFY_CA)
    if flags.get("verify_identity") or flags.get("check_hostname"):
        asked.append(Mode.VERIFY_IDENTITY)
    return max(asked, default=Mode.PREFERRED)


def _mode_named(name: object) -> Mode:
    try:
        return Mode[str(name).upper()]
    except KeyError:
        raise ValueError(f"ssl_mode must be one of {', '.join(Mode.__members__)}") from None


def _short_name(name: str) -> str | None:
    match = re.fullmatch(r"ssl_?(\w*)", name.lower().replace("-", "_"))
    return match[1] if match else None


def requires_tls(options: Mapping[str, Any]) -> bool:
    """Whether these keywords for a driver ask for an encrypted connection."""
    if mode := options.get("ssl_mode"):
        return _mode_named(mode) >= Mode.REQUIRED
    asks = ("ssl", "ssl_ca", "ssl_cert", "ssl_key", "ssl_verify_cert", "ssl_verify_identity")
    return not options.get("ssl_disabled") and any(map(options.get, asks))


def stamp_files(details: Mapping[str, Any]) -> list[int]:
    """When each of the certificates' files last changed."""
    return [Path(details[name]).stat().st_mtime_ns for name in _FILES if details.get(name)]


def reusing_tls_context(connection_class: Any) -> Any:
    """PyMySQL would read the system's certificates again for each try, even with no server up."""
    latest: dict[str, ssl.SSLContext] = {}

    class Connection(connection_class):  # type: ignore[misc]
        def _create_ssl_ctx(self, details: Any) -> Any:
            if isinstance(details, ssl.SSLContext):
                return details
            key = repr((details, stamp_files(details)))  # certificates are renewed in place
            if (context := latest.get(key)) is None:
                context = super()._create_ssl_ctx(details) if details else _unverified_context()
                latest.clear()
                latest[key] = context
            return context

    return Connection


def _unverified_context() -> ssl.SSLContext:
    """For when nothing is said of TLS. It checks nothing, so it needs no certificates."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    return context
