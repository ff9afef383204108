"""A real browser, and what the tests of playable pages do in it."""

import shutil
from itertools import pairwise

import pytest


def chromium():
    """The body of a `browser` fixture. Only one may be open at a time."""
    playwright = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("chromium is absent")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


def swipe(page, *points):
    """Draw a finger through the points."""
    finger = page.context.new_cdp_session(page)
    finger.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [points[0]]})
    for start, end in pairwise(points):
        for step in range(1, (steps := 5 if len(points) == 2 else 1) + 1):
            at = {axis: start[axis] + (end[axis] - start[axis]) * step / steps for axis in "xy"}
            finger.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [at]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def in_view(page, selector):
    box, window = page.locator(selector).bounding_box(), page.viewport_size
    across = 0 <= box["x"] <= window["width"] - box["width"]
    return across and 0 <= box["y"] <= window["height"] - box["height"]
