import re

import pytest
from playwright.sync_api import expect

from benchmarks.real_app import PROJECTOR, serve
from clustering.catalog import PAGES

MELONS = "/dbscan?sample=watermelon&eps=0.11&min_pts=5"
X3 = (0.634, 0.264)


def picture(tab):
    return tab.page.locator("canvas.cloud").evaluate("canvas => canvas.toDataURL()")


@pytest.mark.parametrize("name", PAGES)
def test_every_page_fits_a_projector_in_both_languages_and_plays_to_its_end(visit, name):
    tab = visit(f"/{name}", locale="zh-CN")
    for language, switch in (("zh", "中文"), ("en", "English")):
        tab.page.get_by_role("radio", name=switch).click()
        expect(tab.player).to_have_attribute("lang", language)
        tab.wait()
        for part in (".picture", ".controls", ".code", ".sentence", ".transport"):
            expect(tab.player.locator(part)).to_be_in_viewport(ratio=1)
        assert tab.player.locator(".picture").bounding_box()["height"] > 0.55 * PROJECTOR["height"]
        assert tab.player.locator(".side").evaluate("side => side.scrollHeight <= side.clientHeight")
        assert not re.search("undefined|NaN|[{}]", tab.player.inner_text())
        assert bool(re.search("[\u4e00-\u9fff]", tab.sentence.inner_text())) == (language == "zh")

    last = tab.state("steps") - 1
    tab.player.locator(".transport > select").select_option("16")
    tab.press("First step")
    tab.press("Play")
    expect(tab.player).to_have_attribute("data-step", str(last), timeout=20_000)


def test_a_deep_link_into_a_fresh_server_plays_after_the_server_has_gone(visit):
    with serve() as fresh:
        tab = visit(MELONS + "&order=7,2,28,23", url=fresh.url, may_log_errors=True)
    expect(tab.summary).to_contain_text("4 clusters2 noise points")
    tab.press("First step")
    tab.press("Next step")
    expect(tab.sentence).to_contain_text("Point 8 has 5 points within eps, at least 5")
    expect(tab.player.locator(".code [aria-current]")).to_contain_text("start a cluster")
    tab.press("Play")
    expect(tab.player).to_have_attribute("data-step", "3")
    tab.press("Pause")


def test_stepping_back_restores_the_picture(visit):
    tab = visit("/dbscan")
    tab.scrub(0)
    tab.scrub(200)
    forwards = picture(tab)
    tab.press("Next step")
    assert picture(tab) != forwards
    tab.press("Last step")
    tab.scrub(201)
    tab.press("Previous step")
    assert (tab.state("step"), picture(tab)) == (200, forwards)


def test_keys_and_a_presenter(visit):
    tab = visit(MELONS)
    for key, step in [
        ("Home", 0),
        ("ArrowRight", 1),
        ("PageDown", 2),
        ("PageUp", 1),
        ("Shift+ArrowRight", 3),
    ]:
        tab.page.keyboard.press(key)
        expect(tab.player).to_have_attribute("data-step", str(step))
    tab.press("Next cluster")
    expect(tab.sentence).to_contain_text("starts cluster 1")

    # The button just clicked has the focus, and space must still mean play.
    tab.page.keyboard.press("Space")
    expect(tab.page.get_by_role("button", name="Pause")).to_be_visible()
    tab.page.keyboard.press("Space")
    tab.wait()
    step = tab.state("step")
    tab.page.get_by_role("slider", name="eps").press("PageDown")
    expect(tab.player).to_have_attribute("data-step", str(step + 1))
    expect(tab.box("eps")).to_have_value("0.11")

    tab.press("Full screen")
    tab.page.wait_for_function("document.fullscreenElement?.dataset.testid === 'player'")


def test_zoom_and_pan_move_the_points_and_survive_steps_and_sliders(visit):
    tab = visit(MELONS)
    whole = tab.view()
    mouse = tab.page.mouse
    x, y = tab.pixel_of(*X3)
    mouse.move(x, y)
    mouse.wheel(0, -300)
    tab.page.wait_for_timeout(300)  # Plotly waits for the wheel to stop
    mouse.down()
    mouse.move(x - 120, y + 40, steps=4)
    mouse.up()
    tab.wait()
    zoomed = tab.view()
    assert zoomed[1] - zoomed[0] < 0.95 * (whole[1] - whole[0])
    assert tab.pixel_of(*X3) == pytest.approx((x - 120, y + 40), abs=2)
    assert tab.paint_at(*X3) == [0x00, 0x72, 0xB2, 255]

    tab.press("Previous step")
    tab.type("eps", 0.12)
    assert tab.view() == pytest.approx(zoomed)
    mouse.dblclick(x, y)
    tab.wait()
    assert tab.view() == pytest.approx(whole)


def test_hover_names_the_point_and_shows_a_true_eps_circle(visit):
    tab = visit(MELONS)
    tab.page.mouse.move(*tab.pixel_of(*X3))
    expect(tab.player.get_by_role("tooltip")).to_have_text("Point 3 (0.634, 0.264) cluster 0 · core")
    left, top = tab.pixel_of(X3[0] - 0.11, X3[1] + 0.11)
    right, bottom = tab.pixel_of(X3[0] + 0.11, X3[1] - 0.11)
    expected = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    assert tab.player.locator(".probe circle").bounding_box() == pytest.approx(expected, abs=2.5)


def test_the_dark_theme_has_its_own_colours(visit):
    assert visit(MELONS, color_scheme="dark").paint_at(*X3) == [0x3D, 0x9B, 0xE0, 255]
