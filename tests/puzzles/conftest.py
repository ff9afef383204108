"""Tabs in which to play the pages."""

import pytest


@pytest.fixture(scope="module")
def tabs(browser):
    """A desk's tab and a phone's, under False and True."""
    contexts = {x: browser.new_context(has_touch=x, is_mobile=x) for x in (False, True)}
    tabs = {phone: context.new_page() for phone, context in contexts.items()}
    for tab in tabs.values():
        tab.on("dialog", lambda dialog: dialog.accept())
    yield tabs
    for context in contexts.values():
        context.close()


@pytest.fixture
def play(tabs, tmp_path):
    """Open a puzzle's page in a window of a size. One under 500 pixels wide is a phone's."""
    errors, used = [], []

    def open_page(puzzle, size=(1280, 800), **options):
        puzzle.save(tmp_path / "p.html", **options)
        used.append(page := tabs[size[0] < 500])
        page.on("pageerror", lambda error: errors.append(error))
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.goto((tmp_path / "p.html").as_uri())
        return page

    yield open_page
    for page in used:
        for other in page.context.pages[1:]:
            other.close()
        page.evaluate("try { localStorage.clear() } catch {}")
    assert not errors
