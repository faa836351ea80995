from celery import Task, signals

from harness.diary import note
from proj.celery import app


class Audited(Task):
    colour = "none"

    def __call__(self, *args, **kwargs):
        note(self.request.id or "direct", hook="call")
        return super().__call__(*args, **kwargs)

    def before_start(self, task_id, args, kwargs):
        note(task_id, hook="before_start")

    def on_success(self, retval, task_id, args, kwargs):
        note(task_id, hook=f"on_success {retval}")

    def on_retry(self, exc, task_id, args, kwargs, einfo):
        note(task_id, hook=f"on_retry {exc}")

    def on_failure(self, exc, task_id, args, kwargs, einfo):
        note(task_id, hook=f"on_failure {exc} {'ValueError' in einfo.traceback}")

    def after_return(self, status, retval, task_id, args, kwargs, einfo):
        note(task_id, hook=f"after_return {status}")


@app.task(base=Audited, bind=True, colour="red")
def audited(self, fails):
    if not fails:
        return self.colour
    raise self.retry(exc=ValueError("bad"), countdown=0.5, max_retries=1)


class Doubling(Task):
    name = "double"

    def run(self, x):
        return 2 * x


double = app.register_task(Doubling())


@signals.task_prerun.connect
def before(task_id, task, **_):
    if task.name.endswith("audited"):
        note(task_id, hook="task_prerun")


@signals.task_postrun.connect
def after(task_id, task, state, **_):
    if task.name.endswith("audited"):
        note(task_id, hook=f"task_postrun {state}")


@signals.task_success.connect(sender=audited)
def succeeded(sender, result, **_):
    note(sender.request.id, hook=f"task_success {result}")


@signals.task_retry.connect(sender=audited)
def retried(request, reason, **_):
    note(request.id, hook=f"task_retry {reason.exc}")


@signals.task_failure.connect(sender=audited)
def failed(task_id, exception, **_):
    note(task_id, hook=f"task_failure {exception}")


@signals.task_revoked.connect
def revoked(request, expired, **_):
    note(f"revoked {request.id}", expired=expired)


@signals.worker_process_init.connect
def started(**_):
    note("worker_process_init")
