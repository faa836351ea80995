import json
import os
from importlib.util import find_spec

from celery.schedules import crontab

if not find_spec("MySQLdb"):
    import pymysql

    pymysql.install_as_MySQLdb()

SECRET_KEY = "for tests"
TIME_ZONE = "Europe/Warsaw"
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = ["shop.apps.ShopConfig", *os.environ.get("MORE_APPS", "").split()]
DATABASES = {
    "default": json.loads(os.environ["DATABASE"]),
    "other": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"},
}
CELERY_BROKER_URL = "memory://"
CELERY_TASK_DEFAULT_QUEUE = "orders"
CELERY_BEAT_SCHEDULE = {
    "nightly": {"task": "shop.tasks.place", "schedule": crontab(30, 2), "args": ["bread"]}
}
