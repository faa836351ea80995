"""Settings and database URLs are taken, or refused with our own error."""

import os
from contextlib import suppress
from unittest import mock
from urllib.parse import quote

import pytest
from hypothesis import assume
from hypothesis import strategies as st

from queuety import ConfigurationError, DatabaseError, Queuety
from queuety.config.settings import SettingKeywords, load_settings
from tests.fuzz.inputs import anything, damaged, fuzz, keywords, texts

NAMES = SettingKeywords.__annotations__
variables = damaged("5", "0.5", "[1, 2]", '{"imports": 10}', "true", "linear", "a" * 43 + "=")
urls = damaged(
    "postgresql://ann:secret@localhost:5432,[::1]/db?sslmode=require&options=-c+a%3Db",
    "postgres+asyncpg:///db?host=localhost:1&host=localhost:2&ssl=true&connect_timeout=5",
    "mysql://ann:secret@localhost:3306/db?ssl_mode=required&charset=utf8&connect_timeout=5",
    "mariadb+pymysql://[::1]/db?ssl_verify_cert=false&client_flag=2",
    "sqlite:///~/queue.db",
)


@fuzz(given=keywords(NAMES, anything))
def test_a_keyword(given):
    with suppress(ConfigurationError):
        assert repr(load_settings(given))


@fuzz(name=st.sampled_from(sorted(NAMES)), text=variables | texts)
def test_a_variable(name, text):
    assume("\0" not in text and "\ud800" not in text)  # no environment can hold them
    with mock.patch.dict(os.environ, {f"QUEUETY_{name.upper()}": text}):
        try:
            load_settings({})
        except ConfigurationError as error:
            assert name in str(error)


@fuzz(url=urls)
def test_a_url(passwords, url):
    assume("mysqldb" not in url.lower())  # that driver has no stand-in
    with suppress(ConfigurationError), Queuety(url) as app:
        if app._core.settings.database_url.kind != "sqlite":
            with pytest.raises((DatabaseError, ConfigurationError)):
                app.stats()


@fuzz(scheme=st.sampled_from(["postgresql", "mysql"]), text=st.text(st.characters(codec="utf-8")))
def test_a_password(passwords, scheme, text):
    password = f"open{text}sesame".replace("\0", "")
    with Queuety(f"{scheme}://ann:{quote(password, safe='')}@localhost/db") as app:
        with pytest.raises(DatabaseError) as refusal:
            app.stats()
        assert passwords.pop() in (
            password,
            password.encode(),
            password.encode("latin1", "replace"),
        )
        assert "sesame" not in f"{app!r} {refusal.value}"
