"""Telling an app what work there is."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import TypeVar, Unpack

from queuety.core import Core
from queuety.errors import OptionError
from queuety.jobs.handlers import USE_JOB
from queuety.jobs.options import CommonOptions
from queuety.jobs.retries import ErrorTypes
from queuety.jobs.signatures import parameter_unfit_for_dict

Target = TypeVar("Target")


class HandlerOptions(CommonOptions, total=False):
    retry_on: ErrorTypes | None
    give_up_on: ErrorTypes | None


class HandlerMethods:
    _core: Core

    def register(
        self,
        name: str,
        handler: object,
        *,
        middleware: Sequence[object] | None = None,
        **options: Unpack[HandlerOptions],
    ) -> None:
        """Give a name to a function of the payload, or to a class with `handle(payload)`."""
        self._register(name, handler, middleware, options)

    def handler(
        self,
        name: str,
        *,
        middleware: Sequence[object] | None = None,
        **options: Unpack[HandlerOptions],
    ) -> Callable[[Target], Target]:
        """`register`, as a decorator."""
        if callable(name):
            raise OptionError(
                f'a handler needs a name, as in @app.handler("send_email"); {USE_JOB}'
            )

        def decorate(target: Target) -> Target:
            self._register(name, target, middleware, options)
            return target

        return decorate

    def discover(self, package: str) -> None:
        """Import every module below `package`, so that its handlers and classes are known."""
        self._core.registry.discover(package)

    def _register(
        self, name: str, target: object, middleware: object, options: HandlerOptions
    ) -> None:
        extra = {} if middleware is None else {"middleware": middleware}
        self._core.registry.register(name, target, {**options, **extra})
        handler = self._core.registry.resolve(name)
        if not handler.takes_chunks and (parameter := parameter_unfit_for_dict(target)):
            message = f"handler {name!r} will get its whole payload, a dict, as {parameter!r}; "
            warnings.warn(message + USE_JOB, RuntimeWarning, stacklevel=3)
