"""The steps of a run share its stream."""

import pytest

from queuety import JobStateError, ResultTimeout, WorkflowNotFound
from tests.streams import emitting_jobs
from tests.streams.emitting_jobs import draft, failing, review, shout, undo_draft


def seen(handle, after=0):
    return [(item.step, item.data) for item in handle.stream(after, timeout=10)]


def test_a_functions_stream_stays_open_while_it_waits(app, make_app):
    run = review.dispatch()
    app.flush()
    reader = make_app().get_workflow_handle(run.id).stream(timeout=0.01)
    first = next(reader)
    assert (first.id, first.step, first.data, next(reader).data) == (1, "say", "a", "b")
    with pytest.raises(ResultTimeout, match=f"run {run.id} has emitted nothing"):
        next(reader)

    app.signal(run, "approve")
    app.flush()
    assert seen(run, 1) == [("say", "b"), ("plain_step", "c")]
    assert seen(app.get_handle(first.job_id)) == [("say", "a"), ("say", "b")]


def test_a_cancelled_runs_stream_ends_once_it_has_undone(app):
    run = review.dispatch()
    app.flush()
    run.cancel()
    with pytest.raises(ResultTimeout):
        list(run.stream(2, timeout=0))
    app.flush()
    assert seen(run, 2) == [("plain_step", "undone")]


def test_a_failure_ends_the_stream_until_the_run_is_retried(app):
    run = failing.dispatch()
    app.flush()
    assert seen(run) == [("fail_after", "tried")]
    app.retry_workflow(run)
    app.flush()
    assert [item.id for item in run.stream(timeout=10)] == [1, 2]


def test_a_builders_items_carry_the_names_of_its_steps(app):
    workflow = app.workflow("post").then(draft, name="first").compensate_with(undo_draft)
    run = workflow.for_each("words", shout).wait_for_signal("go").dispatch({"words": ["x", "y"]})
    app.flush()
    run.cancel()
    app.flush()
    assert seen(run) == [
        ("first", "drafting"),
        ("shout", "x"),
        ("shout", "y"),
        ("first", "undoing"),
    ]


@pytest.mark.databases("sqlite")
def test_what_cannot_emit_or_be_followed_says_why(app):
    run = emitting_jobs.emitting_itself.dispatch()
    app.flush()
    assert "only its steps can emit" in run.status().error
    with pytest.raises(WorkflowNotFound):
        seen(app.get_workflow_handle(99))
    with app.fake(), pytest.raises(JobStateError, match="never runs, so it has no stream"):
        review.dispatch().stream()
