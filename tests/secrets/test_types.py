"""Any payload type can be secret, at any depth."""

from dataclasses import dataclass, field, make_dataclass
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Generic, NamedTuple, NotRequired, TypedDict, TypeVar
from zoneinfo import ZoneInfo

import pydantic
import pytest
from pydantic import SecretBytes, SecretStr

from queuety import ConfigurationError, Job, PayloadError, Secret, job

pytestmark = pytest.mark.databases("sqlite")

S = "hunter2-secret"
T = TypeVar("T")
seen = []


@dataclass
class Card:
    holder: str
    number: Secret[str]


class Pair(NamedTuple):
    name: str
    token: Secret[str]


class Keyed(TypedDict):
    token: NotRequired[Secret[str]]


@dataclass
class Box(Generic[T]):
    content: T


class Account(pydantic.BaseModel):
    login: str = pydantic.Field(alias="Login")
    pin: Secret[str]
    spare: Secret[str] | None = None
    passwords: dict[str, list[SecretStr]] = {}
    card: Card | None = None


class Bank(pydantic.BaseModel):
    accounts: list[Account]


ACCOUNT = Account(Login="ann", pin=S, passwords={"a": [S]}, card=Card("ann", S))


class Seeing(Job):
    def handle(self):
        seen[:] = [self]


def job_with(annotation, value):
    return make_dataclass("Example", [("field", annotation)], bases=(Seeing,))(value)


@pytest.mark.parametrize(
    ("annotation", "value", "shown"),
    [
        (Secret, {"a": [S]}, "•••"),
        (Secret[Decimal], Decimal("0.10"), "•••"),
        (Secret[datetime], datetime(2030, 1, 1, tzinfo=ZoneInfo("Asia/Tokyo")), "•••"),
        (Secret[Card], Card("ann", S), "•••"),
        (Secret[str | None], S, "•••"),
        (Secret[str] | None, None, None),
        (Secret[str] | int, S, "•••"),
        (Annotated[Secret[str], "more"], S, "•••"),
        (list[Secret[str]], [S, S], ["•••", "•••"]),
        (set[Secret[str]], {S}, ["•••"]),
        (dict[str, Secret[str]], {"a": S}, {"a": "•••"}),
        (Card, Card("ann", S), {"holder": "ann", "number": "•••"}),
        (Card | Pair, Pair("a", S), {"$type": "Pair", "value": {"name": "a", "token": "•••"}}),
        (Keyed, {"token": S}, {"token": "•••"}),
        (Box[Secret[str]], Box(S), {"content": "•••"}),
        (SecretStr, SecretStr(S), "•••"),
        (SecretBytes, SecretBytes(S.encode()), "•••"),
        (pydantic.RootModel[Secret[str]], pydantic.RootModel[Secret[str]](S), "•••"),
        (
            Bank,
            Bank(accounts=[ACCOUNT]),
            {
                "accounts": [
                    {"login": "ann", "pin": "•••", "spare": None, "passwords": {"a": ["•••"]}}
                    | {"card": {"holder": "ann", "number": "•••"}}
                ]
            },
        ),
    ],
)
def test_it_comes_back_equal_and_is_stored_encrypted(app, dump, annotation, value, shown):
    example = job_with(annotation, value)
    handle = app.dispatch(example)
    app.flush()

    assert seen == [example]
    assert app.job(handle).payload == {"field": shown}
    assert S not in dump()


def test_what_a_constructor_makes_of_a_secret_is_encrypted_too(app, dump):
    counter = iter(range(9))

    @dataclass
    class Derives(Seeing):
        token: Secret[str]
        header: str = field(init=False)

        def __post_init__(self):
            self.header = f"{self.token} {next(counter)}"

    @dataclass
    class Generates(Seeing):
        token: Secret[str] = field(init=False, default_factory=lambda: f"{S} {next(counter)}")

    for example in (Derives(S), Generates()):
        app.dispatch(example)
        app.flush()
        assert seen == [example]
    assert S not in dump()


def test_a_field_that_is_no_longer_secret_loads(app, make_app, key):
    app.dispatch(job_with(Secret[str], S))
    later = job_with(str, S)
    make_app(encryption_keys=[key]).flush()

    assert seen == [later]


def test_a_secret_key_of_a_dict_is_refused(app):
    with pytest.raises(PayloadError, match=r"write Secret\[dict"):
        app.dispatch(job_with(dict[Secret[str], int], {S: 1}))


def test_a_result_that_does_not_fit_its_type_is_encrypted_whole(app, dump):
    @job(name="misfit")
    def misfit() -> Card:
        return {"number": S}

    handle = misfit.dispatch()
    app.flush()

    assert app.job(handle).result == "•••"
    assert S not in dump()


class WrittenOut(pydantic.BaseModel):
    password: SecretStr

    @pydantic.field_serializer("password")
    def reveal(self, password):
        return password.get_secret_value()


class Optional(pydantic.BaseModel):
    password: SecretStr | None = None


class Returns(Job):
    def handle(self) -> Optional:
        return Optional(password=S)


def test_what_needed_no_key_in_the_first_release_needs_none_now(make_app):
    keyless = make_app()
    written_out = keyless.dispatch(job_with(WrittenOut, WrittenOut(password=S)))
    keyless.flush()
    keyless = make_app()  # the second class has the name of the first
    absent = keyless.dispatch(job_with(Optional, Optional()))
    returned = keyless.dispatch(Returns())
    keyless.flush()

    assert keyless.job(written_out).payload == {"field": {"password": S}}
    assert keyless.job(absent).status == "completed"
    assert returned.result() == {"password": "**********"}


def test_with_a_key_those_are_encrypted(app, dump):
    example = job_with(WrittenOut, WrittenOut(password=S))
    app.dispatch(example)
    returned = app.dispatch(Returns())
    app.flush()

    assert seen == [example]
    assert returned.result() == {"password": S}
    assert S not in dump()


@pytest.mark.parametrize("form", ["{0}", "{0}, {1}\n", '["{0}", "{1}"]'])
def test_keys_are_read_as_people_write_them(app, make_app, key, monkeypatch, form):
    monkeypatch.setenv("QUEUETY_ENCRYPTION_KEYS", form.format(key, "A" * 43 + "="))
    example = job_with(Secret[str], S)
    make_app().dispatch(example)
    app.flush()

    assert seen == [example]


def test_a_bad_key_is_refused_and_not_quoted(make_app, key):
    with pytest.raises(ConfigurationError, match="key 2 of encryption_keys is not") as refusal:
        make_app(encryption_keys=[key, S])

    assert S not in str(refusal.value)
