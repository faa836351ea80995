import pytest
from click.testing import CliRunner

from harness.migrations import with_example_migration
from queuety.cli.main import queuety
from tests.proof.version_1.loading import load_version_1


@pytest.fixture
def version_1(database_kind, database_url):
    load_version_1(database_kind, database_url)


@pytest.fixture
def next_release():
    with with_example_migration():
        yield


@pytest.fixture
def migrate(database_url):
    """Runs `queuety migrate` in this process."""
    command = ["migrate", "--database", database_url]
    return lambda *flags: CliRunner().invoke(queuety, [*command, *flags])
