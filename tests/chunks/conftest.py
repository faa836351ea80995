import pytest


@pytest.fixture
def calls(diary):
    """Gives the numbers of the jobs in each call of `handle_many`, in order."""
    return lambda: [entry.numbers for entry in diary.entries("chunk")]
