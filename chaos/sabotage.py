"""Ways to break workers and producers on purpose, which show that the checker can fail."""

import os

from chaos import guarantees

VARIABLE = "CHAOS_SABOTAGE"
PARTS = {part: action for each in guarantees.chosen() for part, action in each.breaks.items()}


def apply() -> None:
    if part := os.environ.get(VARIABLE):
        PARTS[part]()
