"""Using the editor's page in a real browser, by keys and clicks."""

import re
from pathlib import Path

import pytest

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)

PRINTER = "print = () => { top.document.body.dataset.printed = document.body.innerText; }"


def open_tab(context, address):
    page = context.new_page()
    page.goto(address)
    page.wait_for_selector("#cell-0-0")
    return page


def settle(page):
    page.wait_for_selector("body:not([aria-busy=true]):has(#cancel[hidden])")
    page.wait_for_selector("#candidates:not(.waiting)", state="attached")


def rows(page):
    settle(page)
    text = "(cell) => cell.matches('.block') ? '#' : cell.textContent || '_'"
    script = f"(rows) => rows.map((row) => [...row.children].map({text}).join(''))"
    return page.locator("#grid > div").evaluate_all(script)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def downloaded(page, button):
    with page.expect_download() as download:
        page.click(button)
    return Path(download.value.path()).read_bytes()


def write(page, selector, text):
    """Type in a field, or from a square."""
    page.click(selector)
    page.keyboard.type(text)


def paste(page, selector, text):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    page.click(selector)
    press(page, "ControlOrMeta+a", "ControlOrMeta+v")


def clues(page):
    """Each word that shows a clue in the lists, and the clue."""
    settle(page)
    script = "(rows) => rows.map((row) => [row.children[1].textContent, row.lastChild.value])"
    return {word: clue for word, clue in page.locator("#lists li").evaluate_all(script) if clue}


def hatched(page):
    settle(page)
    page.wait_for_selector("#candidates[aria-busy=false]", state="attached")
    ids = page.locator("#grid .dead").evaluate_all("(cells) => cells.map((cell) => cell.id)")
    return {tuple(map(int, re.findall(r"\d+", each))) for each in ids}
