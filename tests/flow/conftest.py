from contextlib import closing

import pytest

from harness.databases import connect


@pytest.fixture
def caller(app, database_url):
    app.migrate()
    with closing(connect(database_url)) as connection:
        yield connection
