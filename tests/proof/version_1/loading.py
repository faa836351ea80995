"""The SQL files beside this were written by release 0.1.0. They stand for users' databases."""

from pathlib import Path

from harness.dumps import load_dump


def load_version_1(kind, url):
    load_dump(Path(__file__).parent, kind, url)
