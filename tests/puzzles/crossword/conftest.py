"""The browser for the editor and the playable pages."""

import shutil

import pytest


@pytest.fixture(scope="package")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is absent")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="package")
def window(browser):
    """The editor's tests share one, as it is slow to open. A blank tab keeps it from closing."""
    size = {"width": 1400, "height": 860}
    window = browser.new_context(viewport=size, permissions=["clipboard-write"])
    window.new_page()
    return window
