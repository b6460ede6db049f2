from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence
from playwright.sync_api import expect

import clustering as cl
from benchmarks.real_app import serve
from clustering.timeline.colors import PALETTES

SVG = "{http://www.w3.org/2000/svg}"
MARKUP = "</script><img src=x onerror=alert(1)>"


def export(tab, item):
    tab.page.get_by_role("button", name="Export", exact=True).click()
    with tab.page.expect_download() as download:
        tab.page.get_by_role("menuitem", name=item).click()
    return download.value


def texts_of(svg):
    return [text.text for text in svg.iter(f"{SVG}text")]


def cluster_colors_in(picture):
    """How many of the palette's colours cover more than a speck, below the legend."""
    pixels = np.asarray(picture.convert("RGB"))[picture.height // 12 :]
    return sum((pixels == ImageColor.getrgb(color)).all(axis=2).sum() > 50 for color in PALETTES["light"])


def test_an_exported_page_plays_with_the_server_stopped_and_markup_stays_text(visit, tmp_path):
    rows = [f"{x},{x * x % 7},{('<b>甲</b>', '乙&amp;' + chr(1))[x % 2]}" for x in range(12)]
    with serve() as server:
        tab = visit("/kprototypes?k=2", server.url, may_log_errors=True)
        tab.upload("\n".join([f"{MARKUP},含糖率,<i>kind</i>", *rows]), "<u>瓜&.csv")
        expect(tab.player).to_have_attribute("data-points", "12")
        tab.wait()
        svg = ElementTree.parse(export(tab, "SVG").path()).getroot()
        assert Image.open(export(tab, "PNG").path()).format == "PNG"
        assert Image.open(export(tab, "GIF").path()).is_animated
        download, last = export(tab, "offline"), tab.sentence.inner_text()
        download.save_as(tmp_path / "run.html")

    assert {MARKUP, "含糖率", "<i>kind</i>", "<b>甲</b>", "乙&amp;\ufffd"} <= set(texts_of(svg))
    assert download.suggested_filename == "_u_瓜_-kprototypes.html"
    tab.page.get_by_role("button", name="Export", exact=True).click()
    tab.page.get_by_role("menuitem", name="offline").click()
    expect(tab.player).to_contain_text("The server does not answer")
    tab.page.goto("about:blank")

    saved = visit("", (tmp_path / "run.html").as_uri())
    expect(saved.page.get_by_role("heading")).to_have_text("k-prototypes · <u>瓜&.csv")
    expect(saved.page.locator(".axis-title.x")).to_have_text(MARKUP)
    assert saved.page.locator("img, u, table b, table i").count() == 0
    expect(saved.box("k")).to_have_value("2")
    expect(saved.box("k")).to_be_disabled()
    saved.press("First step")
    assert saved.sentence.inner_text() != last
    saved.page.get_by_role("combobox", name="Speed").select_option("16")
    saved.press("Play")
    expect(saved.sentence).to_have_text(last, use_inner_text=True)
    assert texts_of(ElementTree.parse(export(saved, "SVG").path()).getroot()) == texts_of(svg)


def test_pictures_show_the_step_as_it_is_zoomed(visit):
    tab = visit("/kmeans?sample=blobs&size=200&k=3&init=first")
    frames = [frame.copy() for frame in ImageSequence.Iterator(Image.open(export(tab, "GIF").path()))]
    assert len(frames) == tab.state("steps")
    assert [cluster_colors_in(frame) for frame in (frames[0], frames[-1])] == [0, 3]

    for step, colors in ((0, 0), (2, 3)):
        tab.scrub(step)
        assert cluster_colors_in(Image.open(export(tab, "PNG").path())) == colors
    svg = ElementTree.parse(export(tab, "SVG").path()).getroot()
    assert tab.sentence.inner_text().strip() in " ".join(texts_of(svg))
    assert svg.find(f".//{SVG}foreignObject") is None

    # The points stand as in the table, up to one scale for both axes.
    places = np.array([[float(use.get(axis)) for axis in "xy"] for use in svg.iter(f"{SVG}use")])
    table = cl.load_sample("blobs", size=200)[["x", "y"]].to_numpy() * [1, -1]
    scale = np.ptp(places[:, 0]) / np.ptp(table[:, 0])
    assert np.allclose(
        np.sort(places - places.min(0), 0), np.sort(table - table.min(0), 0) * scale, atol=0.05
    )

    for _ in range(2):
        tab.press("Zoom in")
    left, right, bottom, top = tab.view()
    on_screen = ((table >= [left, -top]) & (table <= [right, -bottom])).all(axis=1).sum()
    zoomed = ElementTree.parse(export(tab, "SVG").path()).findall(f".//{SVG}use")
    assert on_screen <= len(zoomed) < 200

    with tab.page.expect_request("**/export/**") as asked:
        export(tab, "offline web page")
    (route, run, _), post = asked.value.url.rsplit("/", 2), tab.page.request.post
    assert post(f"{route}/no-such-run/gif", data=b"").status == 404
    assert post(f"{route}/{run}/gif", data=b"no pictures").status == 400
    assert tab.page.request.get(f"{route}/{run}/html?language=xx").status == 400


def shapes_of(svg):
    return len(svg.findall(f".//{SVG}path")) + len(svg.findall(f".//{SVG}circle"))


def test_a_picture_has_the_tabs_shapes_and_the_lessons_text(visit):
    tab = visit("/lessons?lesson=density&scene=4")
    expect(tab.page.locator(".blocks")).to_contain_text("reachable")
    svg = ElementTree.parse(export(tab, "SVG").path()).getroot()
    assert tab.page.get_by_test_id("lesson-text").inner_text() in " ".join(texts_of(svg))
    assert "Next scene" not in texts_of(svg)
    on_plot = tab.page.locator(".area > svg :is(path, circle)")
    with_tab = on_plot.count()
    tab.page.get_by_role("tab", name="Steps").click()
    tab.wait()
    without = ElementTree.parse(export(tab, "SVG").path()).getroot()
    assert shapes_of(svg) - shapes_of(without) == with_tab - on_plot.count() > 0


def test_a_picture_of_a_question_hides_the_result(visit):
    tab = visit("/kmeans?sample=watermelon&k=3")
    assert "Result" in " ".join(texts_of(ElementTree.parse(export(tab, "SVG").path())))
    tab.press("Predict")
    card = tab.page.get_by_test_id("predict")
    expect(card).to_have_attribute("data-state", "idle")
    tab.press("Play")
    expect(card).to_have_attribute("data-state", "asking")
    svg = ElementTree.parse(export(tab, "SVG").path())
    words = " ".join(texts_of(svg))
    assert svg.find(f".//{SVG}circle[@r='19']") is not None  # the ring around the centre in question
    assert card.locator("strong").inner_text() in words
    assert "Result" not in words
    expect(card).to_have_attribute("data-state", "asking")


def test_an_offline_page_opens_at_the_step_zoom_and_colours_and_stores_nothing(visit, tmp_path):
    tab = visit("/kmeans?sample=blobs&size=200&k=3&init=first&colors=efg&step=2&zoom=-20,20,-30,10")
    export(tab, "offline").save_as(tmp_path / "run.html")
    saved = visit("", (tmp_path / "run.html").as_uri())
    assert saved.state("step") == 2
    assert saved.view()[2:] == pytest.approx([-30, 10])
    centres = saved.page.locator(".area .center > g")
    assert centres.evaluate_all("all => all.map((each) => each.getAttribute('color'))") == [
        *PALETTES["light"][4:7]
    ]
    saved.press("First step")
    saved.page.reload()
    saved.wait()
    assert (saved.state("step"), saved.page.evaluate("sessionStorage.length")) == (2, 0)


def test_the_menu_and_the_code_work_from_the_keyboard_and_the_lit_line_stays_in_view(visit):
    tab = visit("/dbscan?sample=watermelon&eps=0.11&min_pts=5")
    button = tab.page.get_by_role("button", name="Export", exact=True)
    button.press("Enter")
    tab.page.keyboard.press("ArrowUp")
    expect(tab.page.get_by_role("menuitem").last).to_be_focused()
    tab.page.keyboard.press("Escape")
    expect(button).to_be_focused()
    expect(tab.page.get_by_role("menu")).to_be_hidden()

    tab.page.get_by_role("button", name="Python code").press("Enter")
    lit = tab.page.get_by_role("region", name="Python code").locator("[aria-current]").first
    for step, code in (
        (1, "State.NOISE"),
        (tab.state("steps") - 1, "return DbscanResult"),
        (3, "clusters += 1"),
    ):
        tab.scrub(step)
        expect(lit).to_contain_text(code)
        expect(lit).to_be_in_viewport(ratio=0.99)


def test_the_player_runs_in_a_notebooks_frame(visit, tmp_path):
    cell = cl.show(cl.kmeans([[0, 0], [0, 1], [9, 9], [9, 8]], k=2))._repr_html_()
    (tmp_path / "notebook.html").write_text(cell, encoding="utf-8")
    frame = visit("", (tmp_path / "notebook.html").as_uri(), wait=False).page.frame_locator("iframe")
    expect(frame.get_by_test_id("player")).to_have_attribute("data-clusters", "2", timeout=30_000)
    frame.get_by_role("button", name="First step").click()
    expect(frame.get_by_test_id("player")).to_have_attribute("data-step", "0")
