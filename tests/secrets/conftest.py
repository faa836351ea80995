import pytest
from cryptography.fernet import Fernet

from harness.databases import run_sql
from queuety.store.schema.tables import metadata
from tests.secrets import secret_jobs


@pytest.fixture
def key():
    return Fernet.generate_key().decode()


@pytest.fixture
def app(make_app, key, diary):
    with make_app(encryption_keys=[key]).activate() as activated:
        activated.register("pay", secret_jobs.pay)
        yield activated


@pytest.fixture
def dump(database_url):
    """Every row of every table, as text."""
    return lambda: repr(
        [run_sql(database_url, f"SELECT * FROM {name}") for name in metadata.tables]
    )
