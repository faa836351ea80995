"""Database URLs, checked without importing SQLAlchemy and shown without their password."""

from __future__ import annotations

import os
import re
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import msgspec

from queuety.errors import OptionError

_KINDS = {
    "sqlite": "sqlite",
    "postgresql": "postgresql",
    "postgres": "postgresql",
    "mysql": "mysql",
    "mariadb": "mysql",
}
_NAMES_DATABASE = {"database", "db", "read_default_file", "read_default_group"}


class DatabaseUrl(msgspec.Struct, frozen=True):
    kind: str
    text: str

    @classmethod
    def parse(cls, what: str, value: object) -> DatabaseUrl:
        text = os.fspath(value) if isinstance(value, os.PathLike) else value
        if not isinstance(text, str) or not text.strip():
            raise OptionError(f"{what} must be a URL or a path, such as sqlite:///queuety.db")
        text = text.strip()
        scheme, separator, rest = text.partition("://")
        if not separator:
            return cls._from_path(what, text)
        kind = _KINDS.get(scheme.lower().partition("+")[0])
        if kind is None:
            raise OptionError(
                f"{what} has the scheme {scheme!r}; use sqlite, postgresql, mysql or mariadb"
            )
        if kind == "mysql" and not re.fullmatch(r"[\w+]+", scheme):
            raise OptionError(f"{what} has the scheme {scheme!r}; use mysql or mysql+mysqldb")
        if kind != "sqlite":
            return cls._from_server(what, kind, f"{scheme.lower()}://{rest}")
        if not rest.startswith("/") or "?" in rest:
            raise OptionError(f"{what} must be sqlite:///relative.db or sqlite:////absolute.db")
        return cls._from_path(what, rest[1:])

    @classmethod
    def _from_path(cls, what: str, path: str) -> DatabaseUrl:
        if path in ("", ":memory:") or "\0" in path:
            raise OptionError(f"{what} must name a file, which workers can open too")
        if path.lower().partition(":")[0].partition("+")[0] in _KINDS and ":" in path:
            raise OptionError(f"{what} looks like a URL, but lacks the :// after its scheme")
        if re.search(r"(^|\s)(host|hostaddr|dbname|user|password|service)\s*=", path):
            raise OptionError(f"{what} looks like a libpq string; write postgresql://host/name")
        try:
            # Resolved now, so that a later chdir cannot send jobs to a stray file.
            return cls("sqlite", f"sqlite:///{Path(path).expanduser().resolve()}")
        except (OSError, RuntimeError, UnicodeError) as error:
            raise OptionError(f"{what} is a path that cannot be followed: {error}") from None

    @classmethod
    def _from_server(cls, what: str, kind: str, text: str) -> DatabaseUrl:
        if re.search("[\ud800-\udfff]", text):
            raise OptionError(f"{what} has bytes that are not UTF-8")
        # The drivers parse it later. This catches the slips that would show part of a password.
        authority, path, query = re.findall(r"(?s)://([^/?#]*)([^?]*)\??(.*)", text)[0]
        hosts = authority.rpartition("@")[2].split(",")
        has_spilled = authority.count("@") > 1 or "@" in path + query.partition("=")[0]
        if has_spilled or "@" in query.partition("#")[2] or not all(map(_is_address, hosts)):
            raise OptionError(
                f"{what} has a bad host or port; in a password, percent-encode @ / ? and #"
            )
        if kind == "mysql" and len(hosts) > 1:
            raise OptionError(f"{what} names several hosts, which MySQL's drivers cannot use")
        if kind == "mysql" and not (path.strip("/") or _NAMES_DATABASE & parse_qs(query).keys()):
            raise OptionError(f"{what} must name a database, as in mysql://host/name")
        return cls(kind, text)

    @property
    def path(self) -> Path:
        """The file, for SQLite."""
        return Path(self.text.removeprefix("sqlite:///"))

    def __str__(self) -> str:
        hidden = re.sub(r"(://[^:/@]*:)[^@]*@", r"\1***@", self.text)
        return re.sub(r"(?i)(passw(?:or)?d=)[^&]*", r"\1***", hidden)

    def __repr__(self) -> str:
        return repr(str(self))


def _is_address(host: str) -> bool:
    try:
        return urlsplit(f"//{host}").port != 0
    except ValueError:
        return False
