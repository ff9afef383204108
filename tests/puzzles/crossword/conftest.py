"""The browser for the editor and the playable pages."""

import pytest

from tests.browsing import chromium


@pytest.fixture(scope="package")
def browser():
    yield from chromium()


@pytest.fixture(scope="package")
def window(browser):
    """The editor's tests share one, as it is slow to open. A blank tab keeps it from closing."""
    size = {"width": 1400, "height": 860}
    window = browser.new_context(viewport=size, permissions=["clipboard-write"])
    window.new_page()
    return window
