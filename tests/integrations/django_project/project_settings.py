import json
import os
from importlib.util import find_spec

if os.environ.get("TEST_DJANGO_PYMYSQL") or not find_spec("MySQLdb"):
    import pymysql

    pymysql.install_as_MySQLdb()

SECRET_KEY = "for tests"
USE_TZ = True
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"
INSTALLED_APPS = ["queuety.integrations.django", "shop"]
TASKS = {
    "default": {"BACKEND": "queuety.integrations.django.tasks.QueuetyBackend", "QUEUES": []},
    "patient": {
        "BACKEND": "queuety.integrations.django.tasks.QueuetyBackend",
        "OPTIONS": {"max_attempts": 2, "backoff": 0},
    },
    "unique": {
        "BACKEND": "queuety.integrations.django.tasks.QueuetyBackend",
        "OPTIONS": {"unique": True},
    },
    "djangos": {"BACKEND": "django.tasks.backends.immediate.ImmediateBackend"},
}
globals().update(json.loads(os.environ["TEST_DJANGO_SETTINGS"]))
