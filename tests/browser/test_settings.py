import re

import pytest
from playwright.sync_api import expect


def center_pixels(tab):
    boxes = [marker.bounding_box() for marker in tab.player.locator(".center circle").all()]
    return [value for box in boxes for value in (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)]


def test_the_result_follows_a_slider_before_it_is_let_go(visit):
    tab = visit("/kmeans")
    entries = tab.page.evaluate("history.length")
    track = tab.page.get_by_role("slider", name="k", exact=True).bounding_box()
    mouse, y = tab.page.mouse, track["y"] + track["height"] / 2
    mouse.move(track["x"] + track["width"] / 4, y)
    mouse.down()
    mouse.move(track["x"] + track["width"], y, steps=30)
    expect(tab.player).to_have_attribute("data-clusters", "15")
    assert tab.state("step") == tab.state("steps") - 1
    mouse.up()
    expect(tab.page).to_have_url(re.compile("k=15"))
    assert tab.page.evaluate("history.length") == entries + 1

    tab.page.go_back()
    expect(tab.player).to_have_attribute("data-clusters", "4")
    expect(tab.box("k")).to_have_value("4")


def test_centres_are_placed_by_clicks_dragged_and_glide(visit):
    tab = visit("/kmeans?sample=watermelon")
    tab.press("Place centres")
    for place in [(0.403, 0.237), (0.343, 0.099), (0.7, 0.1)]:
        tab.page.mouse.click(*tab.pixel_of(*place))
    expect(tab.player).to_have_attribute("data-clusters", "3")
    tab.wait()
    tab.page.mouse.down()
    tab.page.mouse.move(*tab.pixel_of(0.478, 0.437), steps=6)
    tab.page.mouse.up()
    tab.wait()
    expect(tab.summary).to_contain_text("SSE 0.4126")
    expect(tab.box("k")).to_have_value("3")

    start, mean = tab.pixel_of(0.478, 0.437), tab.pixel_of(0.602385, 0.396077)
    assert center_pixels(tab)[4:] == pytest.approx(start, abs=2)
    path = tab.page.evaluate(
        """async () => {
            document.querySelector("[aria-label='Next step']").click();
            const path = [];
            for (const end = performance.now() + 900; performance.now() < end; ) {
                await new Promise(requestAnimationFrame);
                path.push(document.querySelector(".center > g:last-child").getAttribute("transform"));
            }
            return path;
        }"""
    )
    assert len(set(path)) > 3
    assert center_pixels(tab)[4:] == pytest.approx(mean, abs=2)
    expect(visit("/kmeans?" + tab.page.url.split("?")[1]).summary).to_contain_text("SSE 0.4126")

    tab.press("New random start")
    assert tab.query()["init"] == "random"
    assert "seed" in tab.query()


def test_starting_points_are_picked_by_clicks(visit):
    tab = visit("/dbscan?sample=watermelon&eps=0.11")
    tab.page.get_by_text("More settings").click()
    tab.press("Pick starting points")
    for place in [(0.437, 0.211), (0.634, 0.264)]:
        tab.page.mouse.click(*tab.pixel_of(*place))
    tab.wait()
    assert tab.query()["order"] == "7,2"
    tab.press("Next step")
    expect(tab.sentence).to_contain_text("Point 8 has")


def test_silly_values_get_plain_messages_and_a_picture(visit):
    tab = visit("/kmeans?k=banana&sample=watermelon&size=-1")
    expect(tab.problems).to_contain_text("k must be a whole number from 1 to 100, not 'banana'")
    assert (tab.state("points"), tab.state("clusters")) == (30, 4)
    tab.type("k", 31)
    expect(tab.problems).to_contain_text("30 distinct points")
    assert (tab.state("points"), tab.state("clusters")) == (30, 0)
    tab.type("k", 2.5)
    expect(tab.box("k")).to_have_value("31")
    tab.type("k", 30)
    expect(tab.problems).to_be_hidden()
    assert tab.state("clusters") == 30


def test_the_language_switch_keeps_the_step_and_lasts_across_pages(visit):
    tab = visit("/dbscan?eps=0.5")
    tab.scrub(7)
    tab.page.get_by_text("中文").click()
    expect(tab.sentence).to_contain_text("样本")
    assert (tab.state("step"), tab.query()["lang"], tab.query()["eps"]) == (7, "zh", "0.5")
    tab.go_to("k 均值", menu="原型聚类")
    expect(tab.sentence).to_contain_text("k 均值")


def test_the_home_page_leads_to_the_textbook_example(visit):
    tab = visit("/", wait=False)
    tab.page.get_by_role("link", name="watermelon").first.click()
    tab.wait()
    expect(tab.summary).to_contain_text("3 clustersSSE 0.41265 rounds")


def test_back_returns_to_the_last_page_with_its_settings(visit):
    tab = visit("/kmeans")
    tab.type("k", 7)
    tab.go_to("DBSCAN")
    tab.type("eps", 1)
    entries = tab.page.evaluate("history.length")
    tab.go_to("k-means")
    expect(tab.page).to_have_url(re.compile(r"kmeans\?k=7"))
    assert tab.page.evaluate("history.length") == entries + 1
    tab.page.go_back()
    expect(tab.box("eps")).to_have_value("1")
    assert (tab.query()["eps"], tab.query().keys() - {"colors"}) == ("1", {"eps"})


def test_the_keys_still_step_after_a_choice_from_a_menu(visit):
    tab = visit("/kmeans")
    tab.choose("Data", "Watermelon 4.0")
    expect(tab.player).to_have_attribute("data-points", "30")
    last = tab.state("step")
    for key in ("PageUp", "ArrowLeft"):
        tab.page.keyboard.press(key)
    expect(tab.player).to_have_attribute("data-step", str(last - 2))


def test_centres_are_placed_and_moved_from_the_keyboard(visit):
    tab = visit("/kmeans?sample=watermelon")
    tab.press("Place centres")
    tab.page.get_by_role("button", name="Zoom in").focus()

    def keys(*names):
        for name in names:
            tab.page.keyboard.press(name)
            tab.wait()

    keys("Shift+Tab", "Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter")
    assert tab.state("clusters") == 2
    x0, y0, x1, y1 = center_pixels(tab)
    assert (x0 - x1, y0 - y1) == pytest.approx((36, 0), abs=2)
    keys("Enter", "ArrowUp", "ArrowUp", "Enter")
    assert center_pixels(tab) == pytest.approx([x0, y0, x1, y1 - 24], abs=2)


def test_past_its_limit_a_page_offers_a_labelled_sample(visit):
    tab = visit("/diana?sample=blobs&size=5001")
    expect(tab.problems).to_contain_text("up to 5,000 rows")
    tab.press("Use a random sample of 5,000 rows")
    expect(tab.page.get_by_test_id("remarks")).to_have_text("A random sample of 5,000 of the 5,001 rows.")
    assert (tab.state("points"), tab.state("clusters")) == (5000, 4)
