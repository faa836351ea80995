"""An app that sets logging up by a dict, as Django does: as it is imported, and again later."""

from logging.config import dictConfig

from queuety import Queuety

LOGGING = {
    "version": 1,
    "handlers": {"console": {"class": "logging.StreamHandler"}},
    "root": {"handlers": ["console"]},
}

dictConfig(LOGGING)
app = Queuety()
app.on_startup(lambda: dictConfig(LOGGING))
