import re

import pytest
from playwright.sync_api import expect

from clustering.catalog import ALGORITHMS

MELONS = "/compare?sample=watermelon&a=kmeans&a.k=3&b=dbscan&b.eps=0.11"


def panes(tab):
    expect(tab.player).to_have_count(2)
    return tab.player.all()


def ranges(pane):
    return pane.locator(".axes").evaluate(
        "axes => [...axes._fullLayout.xaxis.range, ...axes._fullLayout.yaxis.range]"
    )


def test_the_two_sides_share_their_transport_and_zoom(visit):
    tab = visit(MELONS)
    left, right = panes(tab)
    tab.press("First step")
    for pane in (left, right):
        expect(pane).to_have_attribute("data-step", "0")
    tab.page.keyboard.press("End")
    for pane in (left, right):
        expect(pane).to_have_attribute("data-step", str(int(pane.get_attribute("data-steps")) - 1))

    whole = ranges(left)
    right.get_by_role("button", name="Zoom in").click()
    tab.wait()
    assert ranges(left) == pytest.approx(ranges(right))
    assert ranges(left) != pytest.approx(whole)


def test_each_side_has_its_own_settings_and_equal_runs_agree(visit):
    tab = visit(MELONS)
    left, right = panes(tab)
    expect(tab.page.get_by_test_id("verdict")).to_contain_text(re.compile(r"differ on \d+ of 30"))
    tab.page.get_by_role("combobox", name="Algorithm B").select_option("kmeans")
    right.get_by_role("slider", name="k", exact=True).fill("3")
    expect(tab.page.get_by_test_id("verdict")).to_contain_text("agree on every point")
    left.get_by_role("slider", name="k", exact=True).fill("5")
    expect(left).to_have_attribute("data-clusters", "5")
    expect(right).to_have_attribute("data-clusters", "3")
    expect(tab.page).to_have_url(re.compile(r"b=kmeans&a.k=5&.*b.k=3"))
    expect(tab.page.locator(".shared tbody tr")).to_have_count(2)


def test_the_overview_has_a_tile_for_each_algorithm_that_opens_its_page(visit):
    tab = visit("/overview?sample=tips&k=3", wait=False)
    pictures = tab.page.locator(".st-key-overview img")
    expect(pictures).to_have_count(len(ALGORITHMS), timeout=120_000)
    box = pictures.first.bounding_box()
    tab.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    tab.wait()
    assert (tab.state("points"), tab.state("clusters")) == (244, 3)


def test_lvq_is_compared_by_its_predicted_classes(visit):
    verdict = visit("/compare?a=kmedoids&b=lvq&sample=iris").page.get_by_test_id("verdict")
    assert int(re.search(r"differ on (\d+)", verdict.inner_text())[1]) < 20


def test_the_overviews_slider_cuts_the_trees_again_and_updates_the_links(visit):
    page = visit("/overview?sample=blobs&size=3&k=2", wait=False).page
    for name in ("k-means", "AGNES", "DIANA"):
        expect(page.locator(".st-key-overview a", has_text=f"{name} · clusters: 2").first).to_be_visible()
    page.get_by_role("slider").press("ArrowRight")
    expect(page.locator(".st-key-overview a[href*='diana?k=3']")).to_contain_text("clusters: 3")
    expect(page).to_have_url(re.compile("k=3"))
    page.get_by_role("slider").press("ArrowRight")  # more clusters than points
    expect(page.locator(".st-key-overview a[href*='diana?k=4']")).to_have_text("DIANA")
