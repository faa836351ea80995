"""What the type variables of a generic class stand for."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, TypeAlias, get_args, get_origin

from queuety.serialization.codec import Codec
from queuety.serialization.encryption import hidden_in
from queuety.serialization.errors import Fault

Bindings: TypeAlias = Mapping[Any, Codec]
CodecFor: TypeAlias = Callable[[Any, Bindings], Codec]


def bindings_by_class(
    cls: type, arguments: Sequence[Codec], codec_for: CodecFor
) -> dict[type, Bindings]:
    """The bindings of `cls[arguments]` and of each of its bases, which may reuse a variable."""
    own = dict(zip(getattr(cls, "__parameters__", ()), arguments, strict=False))
    found: dict[type, Bindings] = {cls: own}
    written = {get_origin(base) or base: base for base in vars(cls).get("__orig_bases__", ())}
    for base in dict.fromkeys([*written, *cls.__bases__]):
        if isinstance(base, type):
            given = [codec_for(argument, own) for argument in get_args(written.get(base))]
            for owner, bindings in bindings_by_class(base, given, codec_for).items():
                found[owner] = found.get(owner) or bindings
    return found


class TypeArgument(Codec):
    """The `T` of `Page[Decimal]`.

    Release 0.1 reads every `T` by its bound alone. A value that it can read is written in that
    form, and what it wrote still loads.
    """

    def __init__(self, argument: Codec, bound: Codec) -> None:
        self.argument = argument
        self.bound = bound

    def dump(self, value: Any, depth: int) -> Any:
        with suppress(Fault):
            data = self.bound.dump(value, depth)
            if self.load(data) == value and not self._is_secret(value, depth):
                return data
        return self.argument.dump(value, depth)

    def _is_secret(self, value: Any, depth: int) -> bool:
        with suppress(Fault):
            return any(hidden_in(self.argument.dump(value, depth)))
        return False

    def load(self, data: Any) -> Any:
        try:
            return self.argument.load(data)
        except Fault:
            with suppress(Fault):
                return self.bound.load(data)
            raise
