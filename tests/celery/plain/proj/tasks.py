import time

from celery import current_task, shared_task
from celery.exceptions import Ignore, MaxRetriesExceededError, Reject, SoftTimeLimitExceeded
from celery.utils.log import get_task_logger

from harness.diary import note, signalled, wait_for_signal
from proj.celery import app

logger = get_task_logger(__name__)


class Declined(Exception):
    pass


@app.task
def add(x: int, y: int = 0) -> int:
    """Add them."""
    logger.info("Adding")
    return x + y


@shared_task(name="echo", acks_late=True)
def echo(*args, **kwargs):
    return args, kwargs


@shared_task
def total(numbers):
    return sum(numbers)


@shared_task
def record(event, *args):
    note(str(event), args=args)


@shared_task
def decline(*args):
    note("declined", args=args)
    raise Declined("no funds", 402)


@shared_task(bind=True)
def describe(self, *args, **kwargs):
    request = self.request
    return {
        "id": request.id,
        "retries": request.retries,
        "args": request.args,
        "kwargs": request.kwargs,
        "tenant": (request.headers or {}).get("tenant"),
        "queue": (request.delivery_info or {}).get("routing_key"),
        "is_eager": request.is_eager,
        "is_direct": request.called_directly,
        "parent": request.parent_id,
        "current": current_task.name,
    }


@shared_task(bind=True)
def mail_queue(self):
    return self.request.delivery_info["routing_key"]


@shared_task
def spawn():
    return describe.delay().id


@shared_task
def wait_for_another():
    return add.delay(1).get()


@shared_task(bind=True, max_retries=2, default_retry_delay=0)
def flaky(self, succeeds_at, with_error=False, **options):
    if self.request.retries < succeeds_at:
        self.retry(exc=Declined("not yet") if with_error else None, **options)
    return self.request.retries, self.request.id


@shared_task(bind=True, max_retries=None)
def count_down(self, left):
    if left:
        raise self.retry(args=[left - 1], countdown=0)
    return self.request.retries, self.request.headers["tenant"]


@shared_task(bind=True, max_retries=1)
def give_up_gracefully(self):
    try:
        self.retry(countdown=0)
    except MaxRetriesExceededError:
        return "gave up"


@shared_task(
    bind=True,
    autoretry_for=(LookupError,),
    dont_autoretry_for=(IndexError,),
    retry_kwargs={"max_retries": 2, "countdown": 0},
)
def look_up(self, kind, event):
    note(event, retries=self.request.retries)
    raise {"key": KeyError, "index": IndexError, "value": ValueError}[kind]("missing")


@shared_task(
    autoretry_for=(Declined,),
    max_retries=3,
    retry_backoff=2,
    retry_backoff_max=5,
    retry_jitter=False,
)
def back_off():
    raise Declined


@shared_task(soft_time_limit=0.3)
def overrun(catches):
    try:
        time.sleep(100)
    except SoftTimeLimitExceeded:
        if not catches:
            raise
        return "partial"


@shared_task(time_limit=1)
def hang():
    note("hanging")
    time.sleep(100)


@shared_task(bind=True)
def report(self, signal):
    wait_for_signal(f"{signal} begin")
    self.update_state(state="PROGRESS", meta={"done": 1, "of": (2, 3)})
    wait_for_signal(f"{signal} end")
    return "done"


@shared_task(bind=True)
def ignore(self):
    self.update_state(state="SKIPPED", meta={"why": "old"})
    raise Ignore


@shared_task(acks_late=True)
def reject_until_told():
    note("rejected")
    if not signalled("accept"):
        time.sleep(0.05)
        raise Reject("not now", requeue=True)
    return "accepted"


@shared_task
def on_error(request, error, traceback, event):
    note(event, id=request.id, error=type(error).__name__)


@shared_task
def on_error_by_id(task_id):
    note("by id", id=task_id)


@shared_task
def send_later(callback, value):
    return app.signature(callback).delay(value).id


@shared_task(bind=True)
def retry_with_options(self):
    if not self.request.retries:
        raise self.retry(countdown=0.1, priority=3, soft_time_limit=50, retry_backoff=True)
    return self.request.eta, self.request.expires, self.request.timelimit


@shared_task(bind=True, autoretry_for=(Declined,))
def lower_the_limit(self):
    self.override_max_retries = 1
    raise Declined(self.request.retries)
