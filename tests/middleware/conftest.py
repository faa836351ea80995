import pytest


@pytest.fixture(params=["def", "async def"])
def define(request, app):
    """`define(name, body, **options)` registers a handler of each kind, to run `body`."""

    def register(name, body=lambda payload: None, **options):
        async def awaited(payload):
            return body(payload)

        app.handler(name, **options)(body if request.param == "def" else awaited)

    return register
