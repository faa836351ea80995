import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.store.store_jobs import Nothing


@pytest.fixture
def restless_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(before)


@pytest.mark.databases("sqlite")
def test_threads_that_share_a_connection_never_disturb_each_others_statements(
    make_app, restless_threads
):
    app = make_app(durability="normal", database_timeout=120)

    def write_and_read(number):
        return app.job(app.dispatch(Nothing(number), unique=True)).payload["number"]

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(write_and_read, range(800))) == list(range(800))
