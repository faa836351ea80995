"""Telling an app what work there is."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar, Unpack

from queuety.core import Core
from queuety.errors import OptionError
from queuety.jobs.options import CommonOptions

Target = TypeVar("Target")


class Defining:
    _core: Core

    def register(
        self,
        name: str,
        handler: object,
        *,
        middleware: Sequence[object] | None = None,
        **options: Unpack[CommonOptions],
    ) -> None:
        """Give a name to a function of the payload, or to a class with `handle(payload)`."""
        extra = {} if middleware is None else {"middleware": middleware}
        self._core.registry.register(name, handler, {**options, **extra})

    def handler(
        self,
        name: str,
        *,
        middleware: Sequence[object] | None = None,
        **options: Unpack[CommonOptions],
    ) -> Callable[[Target], Target]:
        """`register`, as a decorator."""
        if callable(name):
            raise OptionError('a handler needs a name, as in @app.handler("send_email")')

        def decorate(target: Target) -> Target:
            self.register(name, target, middleware=middleware, **options)
            return target

        return decorate

    def discover(self, package: str) -> None:
        """Import every module below `package`, so that its handlers and classes are known."""
        self._core.registry.discover(package)
