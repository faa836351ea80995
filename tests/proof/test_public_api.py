"""What has been public stays so.

public_api.txt lists today's promises, and is regenerated. Each release's list is frozen beside it.
"""

from hashlib import sha256

import pytest

from tests.proof.public_api import SNAPSHOT, promises
from tests.proof.public_api_calls import still_holds

RELEASED = {"public_api_0.1.0.txt": "44362d73103dd063"}


def released_promises(name):
    """`Queuety(**settings)` took only the settings of its release, so those are spelled out."""
    lines = SNAPSHOT.with_name(name).read_text().splitlines()
    settings = [f"{line.split()[1]}=..." for line in lines if line.startswith("setting ")]
    return [line.replace("**settings", ", ".join(settings)) for line in lines]


@pytest.mark.parametrize("name", [*RELEASED, SNAPSHOT.name])
def test_no_promise_is_broken(name):
    current = set(promises())
    changed = [old for old in released_promises(name) if old not in current]
    broken = [old for old in changed if not any(still_holds(old, new) for new in current)]
    assert not broken, "\n  ".join(["Removing or changing these breaks a promise:", *broken])


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_list_never_changes(name):
    assert sha256(SNAPSHOT.with_name(name).read_bytes()).hexdigest()[:16] == RELEASED[name]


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


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        ("f(a, /)", "f(b, /)", True),
        ("f(a, /)", "f(a)", True),
        ("f(a)", "f(a=None)", True),
        ("f(a=None)", "f(a)", False),
        ("f(*, a=1, b=2)", "f(*, b=2, a=1)", True),
        ("f(*, a=...)", "f(**options)", True),
        ("f(a, b)", "f(b, a)", False),
        ("f(*args, **kwargs)", "f(*values, **fields)", True),
        ("f(*args, **kwargs)", "f(*args, tags=None, **kwargs)", False),
        ("f(*args, **kwargs)", "f(**kwargs)", False),
        ("f(*args)", "f(first=None, *args)", False),
        ("f(**data)", "f(*, done=None)", False),
        ("f(a, /, **data)", "f(a, **data)", False),
    ],
)
def test_which_changes_keep_every_call(old, new, holds):
    assert still_holds(old, new) is holds
