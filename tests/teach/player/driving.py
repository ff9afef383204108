"""Pressing the player's keys, and reading its page."""


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
    return page.text_content(".sentence")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def counters(page):
    return texts(page, ".counters dd")


def boxes(page, selector):
    """Where each is on the screen."""
    return page.locator(selector).evaluate_all(
        "all => all.map(each => each.getBoundingClientRect().toJSON())"
    )


def within(inner, outer):
    return all(inner[side] >= outer[side] - 1 for side in ("left", "top")) and all(
        inner[side] <= outer[side] + 1 for side in ("right", "bottom")
    )
