import html
import re
from functools import partial

import pytest
from starlette.testclient import TestClient

from queuety import Bury
from queuety.dashboard import create_app


class Visitor(TestClient):
    """Reads pages as text, and sends their forms as a browser without JavaScript would."""

    def __init__(self, site):
        super().__init__(site, base_url="http://localhost")

    def read(self, path, status=200):
        return self.words(self.get(path), status)

    def press(self, page, action, status=200, **typed):
        """Send the page's first form for `action` whose fields have any values in `typed`."""
        return self.form(page, action, **typed)(status)

    def link(self, page, words):
        """The address of the page's first link whose text or label has these words."""
        for address, rest in re.findall(
            r'(?s)<a [^>]*?href="([^"]*)"(.*?)</a>', self.get(page).text
        ):
            if words in html.unescape(rest):
                return html.unescape(address)
        raise AssertionError(f"{page} has no link with {words!r}")

    def form(self, page, action, **typed):
        """A function that sends the form as it is now, each time that it is called."""
        pattern = rf'(?s)<form[^>]*action="([^"]*{re.escape(action)})"(.*?)</form>'
        for address, form in re.findall(pattern, self.get(page).text):
            pairs = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
            fields = {name: html.unescape(value) for name, value in pairs}
            if all(fields.get(name, value) == value for name, value in typed.items()):
                send = partial(self.post, address, data=fields | typed)
                return lambda status=200, send=send: self.words(send(), status)
        raise AssertionError(f"{page} has no form for {action}")

    @staticmethod
    def words(response, status):
        assert response.status_code == status, response.text
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", response.text)).split())


@pytest.fixture
def visit():
    """`visit(site)` gives a visitor to any ASGI app."""
    return Visitor


@pytest.fixture
def visitor(app):
    return Visitor(create_app(app, authorize=lambda request: True))


@pytest.fixture
def bury(app):
    """`bury(handler, error)` has a job of that handler die of the error, and gives its id."""
    known, errors = set(), []

    def fail(payload):
        raise errors[-1]

    def run(handler="doomed", error=None, payload=None, queue="default"):
        if handler not in known:
            app.register(handler, fail)
            known.add(handler)
        errors.append(error or Bury("no"))
        job = app.dispatch(handler, payload, queue=queue, max_attempts=1)
        app.flush(queue)
        return job.id

    return run
