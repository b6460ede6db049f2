import re

import pandas as pd
import pytest
from playwright.sync_api import expect

# Three rows of ten points each, and one far from them.
ROWS = [(x, y) for y in (0, 10, 20) for x in range(10)] + [(40, 40)]
TABS = "".join(f"{x}\t{y}\n" for x, y in ROWS)


def test_an_upload_keeps_the_settings_stays_on_every_page_and_downloads(visit):
    tab = visit("/dbscan?eps=2&min_pts=4")
    tab.upload(TABS)
    expect(tab.player).to_have_attribute("data-points", "31")
    expect(tab.summary).to_contain_text("3 clusters1 noise point")
    expect(tab.box("eps")).to_have_value("2")

    with tab.page.expect_download() as download:
        tab.page.get_by_role("button", name="Download clusters").click()
    result = pd.read_csv(download.value.path())
    assert list(result.iloc[:, :2].itertuples(index=False, name=None)) == ROWS
    assert result["cluster"].tolist() == [0] * 10 + [1] * 10 + [2] * 10 + [-1]
    assert result["role"].tolist() == ["border", *["core"] * 8, "border"] * 3 + ["noise"]

    tab.page.get_by_role("link", name="k-means").click()
    expect(tab.summary).to_contain_text("SSE")
    assert tab.state("points") == 31
    tab.page.get_by_role("link", name="DBSCAN").click()
    expect(tab.summary).to_contain_text("3 clusters1 noise point")

    stranger = visit("/dbscan?" + tab.page.url.split("?")[1])
    expect(stranger.problems).to_contain_text("Upload the file again")
    assert stranger.state("points") == 500


def test_bad_files_get_a_message_and_the_data_stays(visit):
    tab = visit("/dbscan")
    tab.upload(TABS)
    expect(tab.player).to_have_attribute("data-points", "31")
    for content, message in [
        ("", "no data"),
        ("a,b\nx,y\nz,w\n", "numbers"),
        ("1e99,1\n2,3\n5,1\n", "larger unit"),
    ]:
        tab.upload(content)
        expect(tab.problems).to_contain_text(message)
        assert tab.state("points") == 31


@pytest.mark.parametrize("copies", [1, 20])
def test_one_place_makes_a_picture(visit, copies):
    tab = visit("/dbscan")
    tab.upload("x,y\n" + "3.5,4\n" * copies)
    expect(tab.player).to_have_attribute("data-points", str(copies))
    assert tab.state("clusters") == (copies > 1)
    assert tab.paint_at(3.5, 4)[3] == 255
    tab.page.get_by_role("link", name="k-means").click()
    expect(tab.problems).to_contain_text("1 distinct point")
    tab.type("k", 1)
    assert tab.state("clusters") == 1


def test_columns_are_chosen_gaps_are_listed_and_names_stay_text(visit):
    markup = "<img src=//example.invalid/a> **b** $c$"
    tab = visit("/dbscan")
    tab.upload(f"a;b;{markup}\n1.5;2;300\n2.5;NaN;100\n0.5;7;200\n4.5;1;900\n", name=f"{markup}.csv")
    expect(tab.player).to_have_attribute("data-points", "3")
    tab.page.get_by_role("button", name="Rows left out: 1").click()
    expect(tab.page.get_by_text("Counting from 1: 2")).to_be_visible()
    tab.page.keyboard.press("Escape")
    tab.choose("y column", f"y: {markup}")
    expect(tab.player).to_have_attribute("data-points", "4")
    expect(tab.player.locator(".axis-title.y")).to_have_text(markup)


def test_a_sample_and_its_shape_live_in_the_address_and_stay_chosen(visit):
    tab = visit("/kmeans")
    tab.choose("Data", "Rings")
    expect(tab.page).to_have_url(re.compile("sample=rings"))
    tab.page.get_by_role("button", name="Size and noise").click()
    tab.page.get_by_role("spinbutton", name="Points").fill("120")
    tab.page.keyboard.press("Enter")
    expect(tab.player).to_have_attribute("data-points", "120")
    tab.page.keyboard.press("Escape")
    tab.page.get_by_role("link", name="DBSCAN").click()
    expect(tab.page).to_have_url(re.compile(r"dbscan\?sample=rings&size=120"))
