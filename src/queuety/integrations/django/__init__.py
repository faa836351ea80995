"""Queuety in Django: put this package in `INSTALLED_APPS`, and import `app` from it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from queuety import Queuety

__all__ = ["app"]

app: Queuety

if not TYPE_CHECKING:

    def __getattr__(name):
        """The app is made when first asked for, since that takes Django's settings."""
        if name != "app":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from queuety.support.extras import require

        django = require("django", "django")
        from django.apps import apps

        from queuety.integrations.django.core import create_app

        globals()["app"] = create_app()
        if not apps.loading:  # an executor, or `queuety --app`, with no manage.py before it
            django.setup()
        return globals()["app"]
