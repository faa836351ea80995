import pytest
from celery import chain, chord, group, signature, subtask
from celery.canvas import Signature, maybe_signature
from celery.exceptions import ChordError
from celery.result import AsyncResult
from proj import tasks
from proj.tasks import Declined, add, decline, echo, on_error, record, total

from harness.waiting import wait_until


def test_signatures():
    assert add.s(1, 2)() == add.s(2)(1) == add.si(1, 2)(9) == 3
    assert echo.s("own").delay("first").get(60)[0] == ["first", "own"]
    assert signature("proj.tasks.add", args=(1,), kwargs={"y": 2}).delay().get(60) == 3
    assert tasks.describe.s().set(queue="mail").delay().get(60)["queue"] == "mail"


def test_a_signature_as_an_argument():
    assert AsyncResult(tasks.send_later.delay(add.s(10), 5).get(60)).get(60) == 15


def test_a_chain_passes_results_on():
    result = (add.s(1, 2) | add.s(10) | add.s(100)).apply_async()

    assert (result.get(60), result.parent.get(60), result.parent.parent.get(60)) == (113, 13, 3)
    assert AsyncResult(result.id).get(60) == 113
    assert chain(add.s(1), add.si(5, 5), add.s(1))(1).get(60) == 11
    assert chain([tasks.flaky.s(2), echo.s()]).delay().get(60)[0][0][0] == 2


def test_a_chain_stops_at_a_failure(diary):
    result = (add.s(1, 2) | decline.s() | record.si("after a failure"))()

    with pytest.raises(Declined):
        result.get(60)
    wait_until(lambda: AsyncResult(result.id).state == "FAILURE")
    assert not diary.entries("after a failure")


def test_a_group():
    result = group(add.s(number, number) for number in range(4))()

    assert result.get(60) == [0, 2, 4, 6]
    assert (result.ready(), result.successful(), result.completed_count()) == (True, True, 4)
    assert group(add.s(1), add.s(2)).delay(10).get(60) == [11, 12]
    assert group([])().get(60) == []


def test_a_failure_in_a_group_stops_no_other():
    result = group(decline.s(), add.s(1, 1) | add.s(1))()

    [error, value] = result.get(60, propagate=False)
    assert (type(error), value, result.failed()) == (Declined, 3, True)


def test_a_chord():
    assert chord(add.s(number, 1) for number in range(4))(total.s()).get(60) == 10
    assert chord([add.s(1, 1)], total.s()).delay().get(60) == 2
    assert chord([], total.s())().get(60) == 0
    assert (add.s(1, 1) | group(add.s(1), add.s(2)) | total.s() | add.s(1))().get(60) == 8


def test_a_chord_whose_header_fails(diary):
    body = total.s().on_error(record.si("chord failed"))
    result = chord([add.s(1, 1), decline.s()])(body)

    wait_until(lambda: AsyncResult(result.id).state == "FAILURE")
    assert isinstance(AsyncResult(result.id).result, ChordError)
    assert diary.wait_for("chord failed")


def test_link(diary):
    result = add.apply_async(("li", "nk"), link=[record.s(1), record.si("link too")])

    assert result.get(60) == "link"
    assert diary.wait_for("link")[0].args == [1]
    assert diary.wait_for("link too")


def test_link_error(diary):
    errbacks = [on_error.s("errback"), tasks.on_error_by_id.s()]
    result = decline.apply_async(link=record.si("not linked"), link_error=errbacks)

    [told] = diary.wait_for("errback")
    assert (told.id, told.error) == (result.id, "Declined")
    assert diary.wait_for("by id")[0].id == result.id
    assert not diary.entries("not linked")


def test_a_chains_errback(diary):
    (add.s(1, 1) | decline.s() | add.s(1)).apply_async(link_error=on_error.s("chain failed"))

    assert diary.wait_for("chain failed")[0].error == "Declined"


def test_eagerly(eager):
    assert (add.s(1, 2) | add.s(10)).delay().get() == 13
    assert group(add.s(1), add.s(2)).delay(10).get() == [11, 12]
    assert chord([add.s(1, 1), add.s(2, 2)])(total.s()).get() == 6
    with pytest.raises(Declined):
        (decline.s() | add.s(1)).delay().get()


def test_a_frozen_signature_keeps_its_id():
    for call, value in [
        (add.s(1), 1),
        (add.s(1) | add.s(2), 3),
        (group(add.s(1), add.s(2)), [1, 2]),
    ]:
        result = call.freeze()
        call.delay()
        assert result.get(60) == value


def test_a_signature_from_its_dict():
    fields = dict(add.s(1, 2).set(task_id="mine"))

    assert Signature(fields)() == Signature.from_dict(fields)() == subtask(fields)() == 3
    assert (maybe_signature(fields).id, maybe_signature(None)) == ("mine", None)
    assert len(group(add.s(1), add.s(2))) == 2


def test_a_canvas_applied_with_throw():
    with pytest.raises(Declined):
        group(add.s(1), decline.s()).apply(throw=True)
