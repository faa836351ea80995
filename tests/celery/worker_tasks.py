import os
import sys
from pathlib import Path

from harness.diary import VARIABLE, Diary, note
from queuety.celery import Celery, shared_task, signals
from queuety.celery.exceptions import SoftTimeLimitExceeded
from queuety.celery.schedules import crontab

app = Celery("worker", worker_concurrency=2, worker_max_tasks_per_child=2)
app.conf.beat_schedule["unlucky"] = {
    "task": "stay in bed",
    "schedule": crontab(0, 0, day_of_week="fri", day_of_month=13),
}


@signals.after_setup_logger.connect
def logging_is_set_up(logger, **_):
    note("after_setup_logger", name=logger.name)


@shared_task
def process():
    return os.getpid(), "sqlalchemy" in sys.modules


@shared_task
def die(times):
    note("started", times=times)
    starts = Diary(Path(os.environ[VARIABLE])).entries("started")
    if [start.times for start in starts].count(times) <= times:
        os._exit(1)
    return "lived"


@shared_task(soft_time_limit=0.2)
def spin():
    try:
        while True:
            sum(range(100))
    except SoftTimeLimitExceeded:
        return "partial"
