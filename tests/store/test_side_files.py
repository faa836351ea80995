"""The files beside a SQLite database are open to exactly those who may use the database."""

import os
import stat

import pytest

from harness.waiting import wait_until
from queuety import Queuety
from tests.store import store_jobs


@pytest.mark.parametrize(
    ("umask", "mode", "folder_mode"), [(0o077, 0o660, 0o770), (0o000, 0o600, 0o700)]
)
@pytest.mark.databases("sqlite")
def test_they_take_the_databases_mode(tmp_path, start_worker, umask, mode, folder_mode):
    database = tmp_path / "shared.db"
    database.touch()
    database.chmod(mode)
    usual = os.umask(umask)
    try:
        start_worker(store_jobs, database_url=str(database))
    finally:
        os.umask(usual)

    [pipe] = wait_until(lambda: [p for p in tmp_path.glob("shared.db-wake/*") if not p.suffix])
    with Queuety(database) as app:
        wait_until(app.workers)

    paths = [tmp_path / "shared.db-lock", pipe, pipe.parent]
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [mode, mode, folder_mode]
