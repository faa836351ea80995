import pytest

from tests.workflows import steps


@pytest.fixture(autouse=True)
def _fresh_steps():
    steps.calls.clear()
    steps.broken.clear()


@pytest.fixture
def flow(app):
    return app.workflow("test")


@pytest.fixture
def finish(app):
    """Dispatches a workflow with this state, flushes, and gives the run's record."""

    def finish(workflow, **state):
        run = workflow.dispatch(state)
        app.flush()
        return run.status()

    return finish
