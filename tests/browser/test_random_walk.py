"""A visitor who presses whatever is there. The `visit` fixture fails on any script or console error."""

import random
from contextlib import contextmanager, suppress

from playwright.sync_api import Error, expect

from clustering.ui.page import PAGE_NAMES

CONTROLS = (
    """button, summary, select, input:not([type=file]), a[href^="http://127"], [role=option], canvas.cloud"""
)
LEFT_ALONE = "[data-icon=full_screen], [data-testid=stMainMenu] *, [data-testid=stFileUploader] *, :disabled"
DESCRIBE = "at => [at.type ?? at.localName, at.ariaLabel ?? at.textContent, at.getBoundingClientRect()]"
TYPED = ["", "0", "1", "2", "3", "7", "-1", "0.5", "1e-9", "1e99", "40"]
KEYS = ["Space", "ArrowRight", "Shift+ArrowLeft", "PageDown", "Home", "End", "Escape", "Control+z"]


def act(page, chance):
    """Do one thing, and say what."""
    if chance.random() < 0.15:
        page.keyboard.press(key := chance.choice(KEYS))
        return key
    on_top = page.locator("[role=listbox], [role=dialog]").filter(visible=True)
    within = on_top.last if on_top.count() else page
    controls = within.locator(f":is({CONTROLS}):not({LEFT_ALONE})").filter(visible=True)
    if not (count := controls.count()):
        page.keyboard.press("Escape")
        return "Escape"
    control = controls.nth(chance.randrange(count))
    kind, name, box = control.evaluate(DESCRIBE)
    x, y = (box[start] + chance.random() * box[size] for start, size in (("x", "width"), ("y", "height")))
    if kind == "select-one":
        control.select_option(index=chance.randrange(control.locator("option:not([hidden])").count() or 1))
    elif kind == "number":
        control.fill(chance.choice(TYPED))
        control.press("Enter")
    elif kind in ("range", "canvas"):
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + chance.choice([0, -40, 60]), y, steps=2)
        page.mouse.up()
    else:
        control.click()
    return f"{kind} {name}"


@contextmanager
def unless_reloading():
    """Some controls, such as Forget, load the page anew while it is being read."""
    try:
        yield
    except Error as error:
        if "context was destroyed" not in error.message:
            raise


def walk(visit, seed, pages, moves):
    """Returns what was done. It does not wait for answers, as people do not."""
    chance, done = random.Random(seed), []
    for name in chance.sample(PAGE_NAMES, pages):
        page = visit(f"/{name}", wait=False).page
        expect(page.get_by_test_id("stMain").get_by_role("heading").first).to_be_visible()
        page.set_default_timeout(1000)
        for _ in range(moves):
            with unless_reloading():
                with suppress(Error):  # the control was covered, or has gone
                    done.append(f"{name}: {act(page, chance)}")
                assert page.get_by_test_id("stException").all_inner_texts() == [], done
        expect(page.get_by_test_id("stMain")).to_be_attached()
    return done


def test_a_random_walk_meets_no_error(visit):
    assert len(walk(visit, seed=1, pages=3, moves=25)) > 40
