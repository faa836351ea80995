"""Reading signatures and annotations that may name what only type checkers import.

From Python 3.14, `inspect` evaluates annotations by default, and such a name raises `NameError`.
"""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable
from typing import Any

if sys.version_info >= (3, 14):
    from annotationlib import Format, get_annotations

    def signature(function: Callable[..., Any], follow_wrapped: bool = True) -> inspect.Signature:
        """`inspect.signature`, with a forward reference for each name that is not defined."""
        return inspect.signature(
            function, follow_wrapped=follow_wrapped, annotation_format=Format.FORWARDREF
        )

    def annotations_of(cls: type) -> dict[str, Any]:
        """The annotations in the body of this class, without those that it inherits."""
        return get_annotations(cls, format=Format.FORWARDREF)

else:
    signature = inspect.signature
    annotations_of = inspect.get_annotations
