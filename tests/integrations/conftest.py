"""Django's state is global, so its project is run as a user would run it: in other processes."""

import json
import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

from harness.databases import dialect_of
from harness.worker_process import ROOT

PROJECT = Path(__file__).with_name("django_project")


def django_database(url):
    kind, parts = dialect_of(url), urlsplit(url)
    if kind == "sqlite":
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": url.removeprefix("sqlite:///")}
    return {
        "ENGINE": f"django.db.backends.{kind}",
        "NAME": parts.path[1:],
        "USER": unquote(parts.username or ""),
        "PASSWORD": unquote(parts.password or ""),
        "HOST": parts.hostname,
        "PORT": parts.port,
    }


class Project:
    def __init__(self, database_url, monkeypatch):
        self.database = django_database(database_url)
        self.settings = {"DATABASES": {"default": self.database}}
        self._monkeypatch = monkeypatch
        folders = [str(PROJECT), str(ROOT), *filter(None, [os.environ.get("PYTHONPATH")])]
        monkeypatch.setenv("PYTHONPATH", os.pathsep.join(folders))
        monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "project_settings")

    def python(self, *arguments, succeeds=True):
        self._monkeypatch.setenv("TEST_DJANGO_SETTINGS", json.dumps(self.settings))
        ran = subprocess.run(
            [sys.executable, *arguments], cwd=PROJECT, capture_output=True, text=True, timeout=150
        )
        assert (ran.returncode == 0) == succeeds, ran.stdout + ran.stderr
        return ran

    def manage(self, *arguments, succeeds=True):
        return self.python("manage.py", *arguments, succeeds=succeeds)


@pytest.fixture
def project(database_url, diary, monkeypatch):
    return Project(database_url, monkeypatch)
