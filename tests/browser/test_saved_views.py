"""The player comes back to what the user was looking at."""

import pytest
from playwright.sync_api import expect

MELONS = "/dbscan?sample=watermelon&eps=0.11&min_pts=5"


def reload(tab):
    tab.page.reload()
    tab.wait()


def test_a_reload_and_back_keep_the_view_and_a_link_sets_it(visit, server):
    tab = visit(MELONS + "&step=3")
    point = tab.page.get_by_role("tabpanel").get_by_role("spinbutton")
    tab.scrub(7)
    tab.page.get_by_role("tab", name="Point").click()
    point.fill("8")
    point.press("Enter")
    tab.press("Zoom in")
    zoom = tab.view()

    def assert_view_is_back():
        expect(tab.player).to_have_attribute("data-step", "7")
        expect(point).to_have_value("8")
        assert tab.view() == pytest.approx(zoom, abs=1e-3)

    reload(tab)
    assert_view_is_back()
    assert tab.page.evaluate("Object.keys(sessionStorage)").count("clustering-explorer/view/dbscan") == 1

    tab.type("MinPts", 4)
    tab.press("Zoom in")
    assert tab.state("step") == tab.state("steps") - 1
    tab.page.go_back()
    assert_view_is_back()

    tab.go_to("k-means")
    expect(tab.box("k")).to_be_visible()
    tab.page.go_back()
    expect(tab.box("eps")).to_be_visible()
    assert_view_is_back()

    for min_pts in (4, 5):  # a slider shows the finished run, even one that was seen before
        tab.type("MinPts", min_pts)
    assert tab.state("step") == tab.state("steps") - 1

    tab.page.goto(server.url + MELONS + "&step=3")
    tab.wait()
    assert tab.state("step") == 3
    assert tab.view() != pytest.approx(zoom, abs=1e-3)


def test_a_reload_keeps_the_score_and_the_open_question(visit):
    tab = visit(MELONS)
    card, score = tab.page.get_by_test_id("predict"), tab.page.get_by_test_id("score")
    tab.press("Predict")
    expect(card).to_have_attribute("data-state", "idle")
    tab.press("Play")
    tab.press("Yes")
    for state in ("answered", "asking"):
        if state == "asking":
            card.get_by_role("button").click()
            expect(card).to_have_attribute("data-state", "asking")
        expect(score).to_contain_text("1")
        words, step = card.text_content(), tab.state("step")
        reload(tab)
        expect(card).to_have_text(words)
        assert tab.state("step") == step
    tab.press("No")
    expect(score).to_contain_text("2")


def test_a_lesson_and_a_comparison_keep_their_views(visit):
    tab = visit("/lessons?lesson=density&scene=4")
    opens_at = tab.state("step")
    tab.scrub(2)
    reload(tab)
    assert (tab.state("scene"), tab.state("step")) == (4, 2)
    tab.type("MinPts", 4)
    tab.go_to("k-means")
    expect(tab.box("k")).to_be_visible()
    tab.page.go_back()
    expect(tab.box("MinPts")).to_have_value("4")
    for button in ("Next scene", "Previous scene"):  # turning to a scene sets it up afresh
        tab.press(button)
    assert (tab.state("step"), tab.box("MinPts").input_value()) == (opens_at, "5")

    tab = visit("/compare?sample=watermelon")
    tab.scrub(3)
    tab.page.get_by_role("button", name="Zoom in").first.click()
    tab.wait()
    read = "all => all.map((each) => Number(each.dataset.step))"
    steps, zoom = tab.player.evaluate_all(read), tab.view()
    reload(tab)
    tab.wait()
    assert tab.player.evaluate_all(read) == steps
    assert tab.view() == pytest.approx(zoom, abs=1e-3)


def test_the_player_works_when_storage_is_full(visit):
    tab = visit(MELONS)
    tab.page.evaluate(
        """() => {
            for (let size = 2 ** 23, key = 0; size >= 1; )
                try { sessionStorage.setItem(key++, "x".repeat(size)); } catch { size /= 2; }
        }"""
    )
    tab.press("Zoom in")
    tab.scrub(2)
    reload(tab)
    assert tab.state("step") == tab.state("steps") - 1
