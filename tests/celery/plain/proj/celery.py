import os
from datetime import timedelta

from celery import Celery
from celery.schedules import crontab

app = Celery("proj", broker=os.environ["BROKER"], backend=os.environ["BROKER"])
app.config_from_object("proj.settings")
app.conf.update(task_routes={"proj.tasks.mail_*": {"queue": "mail"}})
app.conf.beat_schedule = {
    "often": {"task": "proj.tasks.record", "schedule": 1.0, "args": ("often",)},
    "as often": {"task": "proj.tasks.record", "schedule": timedelta(seconds=1), "args": ["delta"]},
    "leap day": {
        "task": "proj.tasks.record",
        "schedule": crontab(0, 0, day_of_month=29, month_of_year=2),
        "kwargs": {"event": "leap day"},
    },
}
app.autodiscover_tasks(["proj"])


@app.on_after_finalize.connect
def add_more(sender, **_):
    sender.add_periodic_task(1.0, sender.signature("proj.tasks.record", ["added"]), name="added")
