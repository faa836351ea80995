import os
from pathlib import Path

import pytest
from proj.celery import app

from harness.diary import VARIABLE, Diary


@pytest.fixture
def diary():
    return Diary(Path(os.environ[VARIABLE]))


@pytest.fixture
def eager():
    app.conf.task_always_eager = True
    yield app.conf
    app.conf.update(task_always_eager=False, task_eager_propagates=False)
