"""Start-up: finding the project's jobs, and keeping the tables in step with `migrate`."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from django.apps import AppConfig, apps
from django.conf import settings
from django.db.models.signals import post_migrate
from django.utils.module_loading import import_string, module_has_submodule

from queuety.integrations.django import app
from queuety.integrations.django.configuration import read_configuration
from queuety.integrations.django.core import core_of
from queuety.jobs.handlers import middleware_list


class QueuetyConfig(AppConfig):
    name = "queuety.integrations.django"
    label = "queuety"

    def ready(self) -> None:
        core, configuration = core_of(app), read_configuration()
        core.middleware = middleware_list("QUEUETY", list(map(_layer, configuration.middleware)))
        installed = [config for config in apps.get_app_configs() if config is not self]
        modules = [config.name for config in installed] + [settings.SETTINGS_MODULE or "django"]
        core.registry.roots |= {name.partition(".")[0] for name in modules} - {"django"}
        for config in installed:
            if module_has_submodule(config.module, "jobs"):
                import_module(f"{config.name}.jobs")  # so that a mistake in it shows as itself
                app.discover(f"{config.name}.jobs")
        for package in configuration.discover:
            app.discover(package)
        post_migrate.connect(after_migrate, sender=self)


def _layer(given: object) -> object:
    if not isinstance(given, str):
        return given
    found = import_string(given)
    return found() if isinstance(found, type) else found


def after_migrate(using: str, **details: Any) -> None:
    # `flush` sends the signal too, as after each TransactionTestCase.
    core_of(app).follow_migrate(using, was_flush="plan" not in details)
