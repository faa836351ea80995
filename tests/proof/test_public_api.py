"""What has been public stays so. public_api.txt is the list of those promises."""

import ast
import re

import pytest

from tests.proof.public_api import SNAPSHOT, promises

CALL = re.compile(r"(.*\w)\((.*)\)")


def still_holds(old, new):
    """Whether the lines are the same, but for optional parameters that no old call can meet."""
    was, now = CALL.fullmatch(old), CALL.fullmatch(new)
    if not (was and now and was[1] == now[1]):
        return old == new
    (old_places, old_all), (new_places, new_all) = parameters(was[2]), parameters(now[2])
    are_optional = all("=" in added or "*" in added for added in new_all - old_all)
    return new_places[: len(old_places)] == old_places and old_all <= new_all and are_optional


def parameters(text):
    """Those that can be given by position, in order, and then all of them."""
    listed = ast.unparse(ast.parse(f"lambda {text}: 0").body[0].value.args).split(", ")
    end = next((at for at, each in enumerate(listed) if each.startswith("*")), len(listed))
    has_variadic = any(re.match(r"\*\w", each) for each in listed)
    return [*filter(None, listed[: end + has_variadic])], set(listed) - {"", "*"}


def test_no_promise_is_broken():
    current = set(promises())
    changed = [old for old in SNAPSHOT.read_text().splitlines() if old not in current]
    broken = [old for old in changed if not any(still_holds(old, new) for new in current)]
    assert not broken, "\n  ".join(["Removing or changing these breaks a promise:", *broken])


def test_every_public_name_is_listed():
    listed = set(SNAPSHOT.read_text().splitlines())
    added = [line for line in promises() if line not in listed]
    advice = "These are new. If they are to last, run `python -m tests.proof.public_api`:"
    assert not added, "\n  ".join([advice, *added])


@pytest.mark.parametrize(
    ("new", "holds"),
    [
        ("app.f(a, b=1, *, c=2)", True),
        ("app.f(a, b=1, d=0, *, e=0, c=2)", True),
        ("app.f(a, b=1, c=2)", True),
        ("app.f(a, d=0, b=1, *, c=2)", False),
        ("app.f(a, b=2, *, c=2)", False),
        ("app.f(a, *, b=1, c=2)", False),
        ("app.f(a, b=1, *, c=2, d)", False),
        ("app.f(a, /, b=1, *, c=2)", False),
        ("app.f(x, b=1, *, c=2)", False),
        ("app.f(a, b=1)", False),
        ("await app.f(a, b=1, *, c=2)", False),
    ],
)
def test_which_changes_to_a_signature_keep_its_promise(new, holds):
    assert still_holds("app.f(a, b=1, *, c=2)", new) is holds
