"""Making users' text safe to show on a terminal."""

from __future__ import annotations

import unicodedata

# Controls, lone surrogates and line separators; and the marks that reorder the text after them.
_UNSAFE_CATEGORIES = ("Cc", "Cs", "Zl", "Zp")
_REORDERING = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"


def visible(text: str, keep: str = "") -> str:
    """`text`, with each character that a terminal would obey spelt out, bar those in `keep`."""
    if text.isprintable():
        return text
    return "".join(
        ascii(character)[1:-1] if _is_unsafe(character) and character not in keep else character
        for character in text
    )


def one_line(text: str) -> str:
    return visible(" ".join(line.strip() for line in text.splitlines()))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def _is_unsafe(character: str) -> bool:
    return unicodedata.category(character) in _UNSAFE_CATEGORIES or character in _REORDERING
