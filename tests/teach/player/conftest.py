"""A real browser for the player."""

import shutil

import pytest


@pytest.fixture(scope="module")
def page():
    playwright = pytest.importorskip("playwright.sync_api")
    if (chromium := shutil.which("chromium") or shutil.which("google-chrome")) is None:
        pytest.skip("Chromium is not installed")
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=chromium)
        yield browser.new_page(offline=True, viewport={"width": 1280, "height": 720})
        browser.close()


@pytest.fixture
def show(page, tmp_path):
    """Open a trace. No test may see a script error, or a request for another file."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: faults.append(message.text),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }

    def open_trace(trace, width=1280, height=720):
        page.goto("about:blank")
        page.set_viewport_size({"width": width, "height": height})
        trace.save(tmp_path / "trace.html")
        page.goto((tmp_path / "trace.html").as_uri())

    for name, listener in listeners.items():
        page.on(name, listener)
    yield open_trace
    for name, listener in listeners.items():
        page.remove_listener(name, listener)
    assert faults == []
