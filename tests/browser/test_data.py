import re

import pandas as pd
import pytest
from playwright.sync_api import expect

# Three rows of ten points each, and one far from them.
ROWS = [(x, y) for y in (0, 10, 20) for x in range(10)] + [(40, 40)]
TABS = "".join(f"{x}\t{y}\n" for x, y in ROWS)


def download(tab, what):
    tab.page.get_by_role("button", name="Download").click()
    with tab.page.expect_download() as saved:
        tab.page.get_by_role("button", name=what).click()
    tab.page.get_by_role("button", name="Close").click()
    expect(tab.page.get_by_role("dialog")).to_be_hidden()
    return pd.read_csv(saved.value.path())


def test_an_upload_keeps_the_settings_stays_on_every_page_and_downloads(visit):
    tab = visit("/dbscan?eps=2&min_pts=4")
    tab.upload(TABS)
    expect(tab.player).to_have_attribute("data-points", "31")
    expect(tab.summary).to_contain_text("3 clusters1 noise point")
    expect(tab.box("eps")).to_have_value("2")

    result = download(tab, "rows with their cluster")
    assert list(result.iloc[:, :2].itertuples(index=False, name=None)) == ROWS
    assert result["cluster"].tolist() == [0] * 10 + [1] * 10 + [2] * 10 + [-1]
    assert result["role"].tolist() == ["border", *["core"] * 8, "border"] * 3 + ["noise"]

    tab.go_to("k-means")
    expect(tab.summary).to_contain_text("SSE")
    assert tab.state("points") == 31
    tab.go_to("DBSCAN")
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
        ("x,y\n1e99,1\n2,3\n5,1\n", "larger unit"),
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
    tab.go_to("k-means")
    expect(tab.problems).to_contain_text("1 distinct point")
    tab.type("k", 1)
    assert tab.state("clusters") == 1


def test_columns_are_chosen_gaps_are_listed_and_names_stay_text(visit):
    markup = "<img src=//example.invalid/a> **b** $c$"
    tab = visit("/dbscan")
    tab.upload(f"a;b;{markup}\n1.5;2;300\n2.5;NaN;100\n0.5;7;200\n4.5;NaN;900\n", name=f"{markup}.csv")
    expect(tab.player).to_have_attribute("data-points", "4")
    expect(tab.page.get_by_test_id("remarks")).to_contain_text("Not used: “b” (many gaps)")
    expect(tab.player.locator(".axis-title.y")).to_have_text(f"{markup} (z-score)")
    tab.page.get_by_role("button", name="Columns").click()
    tab.choose("x column", "b")
    expect(tab.player).to_have_attribute("data-points", "2")
    expect(tab.page.get_by_test_id("remarks")).to_contain_text(re.compile(r"2 rows are left out.*: 2, 4\."))


def test_an_upload_opens_on_its_measurements_scaled_and_select_all_spares_the_class(visit):
    tab = visit("/dbscan")
    tab.type("eps", 0.01)
    rows = "".join(
        f"{row + 1},{20 + row % 2 * 40 + row % 7},{30_000 + row * 37 % 40 * 100},{row * 3 % 5}.5,{row % 2},"
        f"{10_115 + row % 9},2024-01-{row % 28 + 1:02}\n"
        for row in range(40)
    )
    tab.upload(f"customerid,age,income,visits,class,postcode,joined\n{rows}")
    remarks = tab.page.get_by_test_id("remarks")
    expect(remarks).to_contain_text("Clustered on “age”, “income”, “visits”, as z-scores")
    expect(remarks).to_contain_text(
        "Not used: “customerid” (id), “class” (class), “postcode” (code), “joined” (date)."
    )
    expect(tab.box("eps")).not_to_have_value("0.01")
    tab.page.get_by_role("button", name="Columns").click()
    tab.choose(re.compile("More columns"), "Select all")
    expect(remarks).to_contain_text("Not used: “class” (class).")


def test_a_sample_and_its_shape_live_in_the_address_and_stay_chosen(visit):
    tab = visit("/kmeans")
    tab.choose("Data", "Rings")
    expect(tab.page).to_have_url(re.compile("sample=rings"))
    tab.page.get_by_role("button", name="Size and noise").click()
    tab.page.get_by_role("spinbutton", name="Points").fill("120")
    tab.page.keyboard.press("Enter")
    expect(tab.player).to_have_attribute("data-points", "120")
    tab.page.keyboard.press("Escape")
    tab.go_to("DBSCAN")
    expect(tab.page).to_have_url(re.compile(r"dbscan\?sample=rings&size=120"))


def test_markup_in_cells_stays_text_in_every_view(visit):
    markup = "<img src=//example.invalid/a>![b](//example.invalid/b)"
    tab = visit("/kmeans?k=2")
    rows = "".join(f"{markup}{row},{row},{row % 4 * 2.5},{markup}{row % 2}\n" for row in range(1, 9))
    tab.upload(f"name,x,y,{markup} class\n{rows}", name=f"{markup}.csv")
    expect(tab.player).to_have_attribute("data-points", "8")
    tab.page.mouse.move(*tab.pixel_of(8, 0))
    expect(tab.player.get_by_role("tooltip")).to_contain_text(f"{markup}8")
    for button in ("Preview", "Download"):
        tab.page.get_by_role("button", name=button).click()
        expect(tab.page.get_by_role("dialog").get_by_test_id("stDataFrame")).to_be_visible()
        assert tab.page.locator("img[src*=example]").count() == 0
        tab.page.keyboard.press("Escape")
        expect(tab.page.get_by_role("dialog")).to_be_hidden()


def test_a_doubtful_file_is_explained_and_the_preview_settles_it(visit):
    tab = visit("/kmeans?k=2")
    tab.upload('x,y\n"1,234",5\n"2,500",7\n"9,750",6\n')
    expect(tab.problems).to_contain_text("could be")
    assert tab.state("points") == 500
    tab.page.get_by_role("button", name="Preview").click()
    tab.choose("Decimal mark", "Point .")
    expect(tab.page.get_by_text("Rows: 3")).to_be_visible()
    tab.page.get_by_role("dialog").get_by_role("button", name="Done").click()
    expect(tab.player).to_have_attribute("data-points", "3")
    assert sorted(download(tab, "centres and summary")["x_center"]) == [1867, 9750]


def test_pasted_dates_make_an_axis_and_scaling_is_visible(visit):
    tab = visit("/kmeans?k=2")
    tab.page.get_by_role("button", name="Paste").click()
    tab.page.get_by_role("textbox").fill("day\tsales\n2024-01-05\t3.5\n2024-02-10\t40\n2024-03-20\t22\n")
    tab.page.get_by_role("button", name="Use this data").click()
    expect(tab.player).to_have_attribute("data-points", "3")
    expect(tab.player.locator(".axes")).to_contain_text("2024-02-")
    tab.choose("Scaling", "min–max")
    expect(tab.player.locator(".axis-title.y")).to_have_text("sales (min–max)")
    tab.wait()
    tab.page.mouse.move(*tab.pixel_of(0, 0))
    expect(tab.player.get_by_role("tooltip")).to_contain_text("(2024-01-05, 3.5)")


def test_doubtful_pasted_numbers_are_settled_in_the_dialog(visit):
    tab = visit("/kmeans?k=2")
    tab.page.get_by_role("button", name="Paste").click()
    tab.page.get_by_role("textbox").fill("price\trooms\n12,500\t1\n8,200\t2\n950\t3\n")
    tab.page.get_by_role("button", name="Use this data").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("could be 12500 or 12.500")
    tab.choose("Decimal mark", "Point .")
    expect(tab.player).to_have_attribute("data-points", "3")
    expect(tab.page.get_by_role("dialog")).to_be_hidden()


def test_a_long_headline_does_not_turn_unvisited_into_visited(visit):
    tab = visit("/dbscan?sample=uniform&size=5000&eps=0.13")
    legend = tab.player.locator(".legend")
    assert tab.state("clusters") > 99
    assert legend.locator("li").first.bounding_box()["x"] >= legend.bounding_box()["x"]


def test_more_than_two_columns_make_a_pca_view_that_says_so(visit):
    tab = visit("/kmeans?sample=iris&k=3&restarts=10")
    expect(tab.page.get_by_test_id("remarks")).to_contain_text(
        "4 columns, and drawn as a PCA view that holds 98%"
    )
    expect(tab.summary).to_contain_text("SSE 78.")


def test_drawing_erasing_moving_and_undoing(visit):
    tab = visit("/dbscan?eps=2&min_pts=4")
    tab.upload(TABS)
    expect(tab.player).to_have_attribute("data-points", "31")
    tab.press("Draw")
    view, mouse = tab.view(), tab.page.mouse

    def stroke(tool, start, end):
        tab.press(tool)
        mouse.move(*tab.pixel_of(*start))
        mouse.down()
        mouse.move(*tab.pixel_of(*end), steps=3)
        if tool == "Spray points":
            expect(tab.player).to_have_attribute("data-clusters", "3")  # the clustering follows the hand
        mouse.up()
        tab.wait()

    stroke("Erase", (-1, 20), (10, 20))
    assert (tab.state("points"), tab.state("clusters")) == (21, 2)
    stroke("Drag a point", (40, 40), (10, 0))
    expect(tab.summary).to_contain_text("0 noise points")
    tab.press("class 1")
    stroke("Add single points", (20, 35), (20, 35))
    stroke("Spray points", (30, 20), (30, 20))
    assert tab.view() == pytest.approx(view)
    tab.press("Undo")
    assert tab.state("points") == 22
    rows = download(tab, "rows with their cluster")
    assert rows.iloc[-1].tolist() == [pytest.approx(20, abs=0.2), pytest.approx(35, abs=0.2), 1, -1, "noise"]

    tab.press("Remove all points")
    assert tab.state("points") == 0
    stroke("Add single points", (20, 35), (20, 35))
    assert tab.state("points") == 1
    tab.choose("Data", "↑ mine.csv")
    expect(tab.player).to_have_attribute("data-points", "31")
