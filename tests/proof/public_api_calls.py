"""Whether a signature still takes every call that an older one took, and means the same by it."""

import inspect
import re
from inspect import Parameter

CALL = re.compile(r"(.*\w)\((.*)\)")
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def still_holds(old, new):
    """For two lines of the list."""
    was, now = CALL.fullmatch(old), CALL.fullmatch(new)
    if not (was and now and was[1] == now[1]):
        return old == new
    before, after = signature(was[2]), signature(now[2])
    return keeps_defaults(before, after) and all(
        means_the_same(before, after, args, kwargs) for args, kwargs in calls(before, after)
    )


def signature(parameters):
    return inspect.signature(eval(f"lambda {parameters}: 0"))


def calls(before, after):
    """Each split between position and keyword, with the fewest arguments and with the most.

    An argument's value is the name of the parameter that it was meant for.
    """
    kinds = {each.kind: each.name for each in before.parameters.values()}
    named = [each for each in before.parameters.values() if each.kind not in VARIADIC]
    for count in range(len(named) + 1):
        args, rest = [each.name for each in named[:count]], named[count:]
        rest = [each for each in rest if each.kind != each.POSITIONAL_ONLY]
        most = {each.name: each.name for each in rest}
        yield args, {each.name: each.name for each in rest if each.default is each.empty}
        yield args, most
        if Parameter.VAR_POSITIONAL in kinds:
            yield [*args, "*"], most
        if Parameter.VAR_KEYWORD in kinds:  # a new parameter would capture a caller's keyword
            for name in {"any_other", *after.parameters}:
                yield args, {name: "*"} | most


def means_the_same(before, after, args, kwargs):
    try:
        was = before.bind(*args, **kwargs)
    except TypeError:
        return True  # it was never allowed
    try:
        now = after.bind(*args, **kwargs)
    except TypeError:
        return False
    return destinations(was) == destinations(now, before)


def destinations(bound, before=None):
    """Where each argument went. A parameter that never had a keyword may be renamed."""
    found = set()
    for name, value in bound.arguments.items():
        kind = bound.signature.parameters[name].kind
        if kind == Parameter.VAR_KEYWORD:
            found |= {(key, each) for key, each in value.items() if each != "*"}
            found |= {(f"**{key}", each) for key, each in value.items() if each == "*"}
        elif kind == Parameter.VAR_POSITIONAL:
            found |= {("*", each) for each in value}
        else:
            meant = (before or bound.signature).parameters.get(value)
            found.add((value if meant and meant.kind == meant.POSITIONAL_ONLY else name, value))
    return found


def keeps_defaults(before, after):
    """`...` stands for a default that the list does not spell out."""
    for name in before.parameters.keys() & after.parameters.keys():
        was, now = before.parameters[name].default, after.parameters[name].default
        if was is not Parameter.empty and ... not in (was, now) and was != now:
            return False
    return True
