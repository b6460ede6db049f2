import re

import pytest
from playwright.sync_api import expect


def open_tab(tab, name):
    tab.page.get_by_role("tab", name=name).click()
    return tab.page.locator(".blocks")


def test_scores_follow_the_slider_and_say_why_one_is_undefined(visit):
    tab = visit("/kmeans?sample=watermelon&init=0.403,0.237;0.343,0.099;0.478,0.437")
    scores = open_tab(tab, "Scores")
    for published in ("Silhouette0.3986↑ higher", "pairwise1.205↓ lower", "Jaccard0.4309", "a = 106b = 32"):
        expect(scores).to_contain_text(published, timeout=60_000)
    tab.type("k", 1)
    expect(scores).to_contain_text("Silhouetteundefined")
    expect(scores).to_contain_text("With one cluster")


def test_the_eps_line_is_dragged_and_the_suggestion_applied(visit):
    tab = visit("/dbscan?sample=moons")
    suggested = tab.box("eps").input_value()
    handle = open_tab(tab, "Choose eps").get_by_test_id("chart-handle")
    handle.hover()
    line = handle.bounding_box()
    tab.page.mouse.down()
    tab.page.mouse.move(line["x"] + 100, line["y"] + 120, steps=5)
    expect(tab.player).not_to_have_attribute("data-clusters", "2")
    tab.page.mouse.up()
    expect(tab.page).to_have_url(re.compile("eps="))
    tab.wait()
    assert float(tab.query()["eps"]) < 0.8 * float(suggested)
    tab.press(f"Use the suggested {suggested}")
    assert tab.state("clusters") == 2


@pytest.mark.parametrize("across", [0.3, 0.6])
def test_a_cell_of_the_map_gives_what_it_promises(visit, across):
    tab = visit("/dbscan?sample=rings")
    chart = open_tab(tab, "Map").locator(".chart").first
    box = chart.bounding_box()
    tab.page.mouse.move(box["x"] + across * box["width"], box["y"] + 0.6 * box["height"])
    expect(chart.locator(".caption")).to_contain_text("noise")
    eps, min_pts, count = re.findall(r"\d[\d.]*", chart.locator(".caption").inner_text())[:3]
    tab.page.mouse.down()
    tab.page.mouse.up()
    tab.wait()
    assert (tab.query()["eps"], tab.query()["min_pts"], tab.state("clusters")) == (eps, min_pts, int(count))


def test_the_map_is_worked_from_the_keyboard(visit):
    tab = visit("/dbscan?sample=rings&tab=eps_map")
    expect(tab.page.locator(".has-picks").first).to_be_visible()
    tab.page.get_by_role("tab", name="Point").focus()
    for _ in range(3):  # the panel itself may be a stop on the way
        if not tab.page.evaluate("document.activeElement.matches('.chart-body')"):
            tab.page.keyboard.press("Tab")
    for key in ("ArrowUp", "ArrowUp", "ArrowRight", "Enter"):
        tab.page.keyboard.press(key)
    expect(tab.box("MinPts")).to_have_value("4")
