import flask
from celery import Celery, Task, shared_task


@shared_task
def greet():
    return flask.current_app.config["GREETING"]


def create_app(greeting):
    site = flask.Flask(__name__)
    site.config.update(GREETING=greeting, CELERY={"task_always_eager": True})

    class InContext(Task):
        def __call__(self, *args, **kwargs):
            with site.app_context():
                return self.run(*args, **kwargs)

    tasks = Celery(site.name, task_cls=InContext)
    tasks.config_from_object(site.config["CELERY"])
    tasks.set_default()
    return site


def create_app_in_the_older_way():
    site = flask.Flask(__name__)
    site.config.update(GREETING="hail", CELERY_ALWAYS_EAGER=True, BROKER_URL="memory://")
    tasks = Celery(site.import_name)
    tasks.conf.update(site.config)

    class InContext(tasks.Task):
        def __call__(self, *args, **kwargs):
            with site.app_context():
                return self.run(*args, **kwargs)

    tasks.Task = InContext
    return tasks
