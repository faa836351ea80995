"""A PostgreSQL URL as libpq's keywords. libpq parses it, but for what only SQLAlchemy writes."""

from __future__ import annotations

import re
from typing import Any
from urllib.parse import parse_qs, quote

from psycopg import ProgrammingError
from psycopg.conninfo import conninfo_to_dict, make_conninfo

_SSL_MODES = ("disable", "allow", "prefer", "require", "verify-ca", "verify-full")
_SSL_FLAGS = {"true": "require", "1": "require", "false": "disable", "0": "disable"}
_STATEMENT_CACHES = ("prepared_statement_cache_size", "statement_cache_size")
_ONLY_FOR_ASYNCPG = (
    *("async_fallback", "command_timeout"),
    *("max_cacheable_statement_size", "max_cached_statement_lifetime"),
)


def connect_options(url: str) -> dict[str, Any]:
    """Keywords for `psycopg.connect`."""
    address, _, query = url.partition("://")[2].partition("?")
    given = parse_qs(query.replace("+", "%2B"), keep_blank_values=True)
    last = {name: values[-1] for name, values in given.items() if name not in _ONLY_FOR_ASYNCPG}
    if "host" in given:
        last |= _hosts(given["host"])
    if re.search(r"-c\+|\+-", options := last.get("options", "")) and " " not in options:
        last["options"] = parse_qs(query)["options"][-1]  # to libpq, a plus sign is no space
    if (ssl := last.pop("ssl", None)) is not None:
        asked = _SSL_FLAGS.get(ssl.lower(), ssl.lower().replace("_", "-"))
        last["sslmode"] = max(asked, last.get("sslmode", asked), key=_strength)
    caches = [last.pop(name, None) for name in _STATEMENT_CACHES]
    keywords = _parse(address) | last
    make_conninfo(**keywords)  # for its error, which names an unknown option
    return {**keywords, "prepare_threshold": None} if "0" in caches else keywords


def _parse(address: str) -> dict[str, Any]:
    try:
        return conninfo_to_dict(f"postgresql://{address.replace(' ', '%20')}")
    except (ProgrammingError, UnicodeDecodeError):  # its message quotes the URL, password and all
        raise ProgrammingError("it is not a valid libpq URL; write a % as %25") from None


def _hosts(hosts: list[str]) -> dict[str, Any]:
    """`host=a:1&host=b:2` is SQLAlchemy's spelling of libpq's `a:1,b:2`."""
    if any(re.fullmatch(r"([^:/,]+|\[.+\]):\d+", host) for host in hosts):
        return _parse(",".join(quote(host, safe=":[]") for host in hosts))
    return {"host": ",".join(hosts)}


def _strength(mode: str) -> int:
    """An unknown mode wins, so that libpq gets to refuse it."""
    return _SSL_MODES.index(mode) if mode in _SSL_MODES else len(_SSL_MODES)
