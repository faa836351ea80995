import django
import pytest

pytestmark = pytest.mark.skipif(
    django.VERSION < (6,), reason="django.tasks came with Django 6, which needs Python 3.12"
)


def test_the_backend(project):
    assert "Ran 17 " in project.manage("test", "cases.tasks", "--noinput").stderr


@pytest.mark.empty_database
def test_a_worker_runs_tasks_and_reports_one_that_kills_its_process(project, app, diary):
    project.manage("migrate")
    script = "from shop.tasks import die, place; die.enqueue(); place.enqueue('tea')"
    project.manage("shell", "-c", script)
    project.manage("queuety", "work", "--burst")

    placed, died = app.jobs()
    assert placed.result == "tea"
    assert [(entry.id, entry.error) for entry in diary.entries("FAILED")] == [
        (str(died.id), "WorkerLost")
    ]
    assert {entry.sender for entry in diary.entries()} == {"QueuetyBackend"}
