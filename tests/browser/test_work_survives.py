"""A reload, Back, a lost connection or a restart loses nothing, and nobody else gets any of it."""

import re
from io import BytesIO

import pytest
from PIL import Image
from playwright.sync_api import expect

from benchmarks.real_app import serve
from clustering.ui.documents import MOST_DRAWN_CELLS
from tests.browser.conftest import Tab
from tests.browser.test_data import download
from tests.browser.test_keeping_going import wait_for_line

TABLE = "code;x;y;z\n" + "".join(f"00{row};{row};{row % 7};{row * row % 11}\n" for row in range(1, 61))


def points_become(tab, count):
    expect(tab.player).to_have_attribute("data-points", str(count), timeout=90_000)
    tab.wait()


def draw_a_point(tab):
    count = tab.state("points")
    tab.press("Draw")
    tab.press("Add single points")
    tab.page.locator(".nsewdrag").click(force=True)
    points_become(tab, count + 1)
    tab.press("Done")


def add_scene(tab, words):
    tab.press("Share")
    tab.page.get_by_role("dialog").locator("textarea").fill(words)
    tab.page.get_by_role("button", name=re.compile("^Add to")).click()
    expect(tab.page.get_by_role("dialog").locator("textarea")).to_have_value("")
    tab.page.keyboard.press("Escape")


def asks_before_leaving(tab):
    return tab.page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def wait_until_saved(tab):
    tab.page.wait_for_function("dispatchEvent(new Event('beforeunload', { cancelable: true }))")


def another_tab(tab, path):
    page = tab.page.context.new_page()
    page.goto(re.match("http://[^/]+", tab.page.url)[0] + path)
    other = Tab(page)
    other.wait()
    return other


def data_choices(tab):
    tab.page.get_by_role("combobox", name="Data").click()
    expect(tab.page.get_by_role("option").first).to_be_visible()
    choices = tab.page.get_by_role("option").all_inner_texts()
    tab.page.keyboard.press("Escape")
    return [choice for choice in choices if choice.startswith(("↑", "Your"))]


def test_all_work_outlasts_a_reload_and_a_restart(visit, relay):
    tab = visit("/kmeans?k=5", url=relay.url, may_log_errors=True)
    tab.upload(TABLE)
    points_become(tab, 60)
    tab.page.get_by_role("button", name="Columns").click()
    tab.choose("y column", "z")
    expect(tab.player.locator(".axis-title.y")).to_contain_text("z")
    tab.page.keyboard.press("Escape")
    draw_a_point(tab)
    tab.press("New random start")
    add_scene(tab, "Look here")
    tab.scrub(tab.state("steps") - 3)

    def seen():
        picture = [round(edge, 2) for edge in tab.view()], tab.paint_at(30, 9)
        return tab.page.url, tab.state("step"), picture, download(tab, "rows with their cluster").to_csv()

    before = seen()
    tab.page.reload()
    tab.wait()
    assert seen() == before

    wait_until_saved(tab)
    with serve() as restarted:
        relay.cut()
        relay.leads_to = restarted.port
        wait_for_line(tab, True)
        tab.page.get_by_role("tab", name="Scores").click()
        expect(tab.player).to_contain_text("Silhouette", timeout=90_000)
        assert seen() == before
        tab.choose("Data", "↑ mine.csv")
        points_become(tab, 60)
        expect(tab.player.locator(".axis-title.y")).to_contain_text("z")
        tab.go_to("Lessons")
        expect(tab.page.get_by_test_id("lesson-text")).to_have_text("Look here")


def test_drawings_and_lessons_reach_other_tabs_but_uploads_do_not_and_one_control_forgets_all(visit):
    tab = visit("/kmeans")
    tab.upload(TABLE)
    points_become(tab, 60)
    draw_a_point(tab)
    add_scene(tab, "First")
    wait_until_saved(tab)

    stranger = visit("/kmeans?" + tab.page.url.split("?")[1])
    assert (stranger.state("points"), data_choices(stranger)) == (500, [])
    other = another_tab(tab, "/kmeans?sample=drawing")
    assert (other.state("points"), data_choices(other)) == (61, ["Your drawing"])
    other.go_to("Lessons")
    expect(other.page.get_by_test_id("lesson-text")).to_have_text("First")
    add_scene(tab, "Second")
    expect(other.player.locator(".lesson .counter")).to_have_text("1 / 2")

    files = tab.page.evaluate("JSON.parse(sessionStorage['clustering-explorer/tab']).files")
    assets = (
        tab.page.locator("link[href*=storage_component]").evaluate("link => link.href").rpartition("/")[0]
    )
    assert tab.page.request.get(f"{assets}/file/{files[0]}").text() == TABLE
    other.page.get_by_role("button", name="Your work in this browser").click()
    other.page.get_by_role("button", name="Forget it all").click()
    points_become(tab, 500)
    assert data_choices(tab) == []
    expect(other.page.get_by_test_id("lesson-text")).not_to_have_text("First")
    stored = """async () => {
        const result = (request) => new Promise((done) => (request.onsuccess = () => done(request.result)));
        const database = await result(indexedDB.open("clustering-explorer/files"));
        return result(database.transaction("files").objectStore("files").count());
    }"""
    assert tab.page.evaluate(stored) == 0
    assert tab.page.request.get(f"{assets}/file/{files[0]}").status == 204


def test_a_drawing_too_large_to_keep_makes_the_browser_ask(visit):
    tab = visit(f"/kmeans?sample=blobs&size={MOST_DRAWN_CELLS // 2}&k=1")
    assert not asks_before_leaving(tab)
    draw_a_point(tab)
    tab.page.wait_for_function("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    tab.page.get_by_role("tab", name="Scores").click()
    expect(tab.player).to_contain_text("Silhouette")
    assert asks_before_leaving(tab)


def test_the_app_works_without_storage_and_then_asks_before_leaving(visit):
    tab = visit("/", wait=False)
    tab.page.add_init_script(
        """for (const name of ["localStorage", "sessionStorage", "indexedDB"])
            Object.defineProperty(window, name, { get() { throw new Error("Blocked"); } });"""
    )
    tab.page.goto(tab.page.url + "kmeans")
    tab.wait()
    assert not asks_before_leaving(tab)
    tab.upload(TABLE)
    points_become(tab, 60)
    assert asks_before_leaving(tab)


def test_a_photo_outlasts_a_reload_and_a_download_has_the_latest_colours(visit):
    tab = visit("/image?k=4")
    file = BytesIO()
    Image.radial_gradient("L").resize((900, 700)).save(file, "PNG")
    tab.upload(file.getvalue(), "mine.png")
    expect(tab.player).to_contain_text("Original, 900 × 700")
    tab.scrub(2)
    tab.page.reload()
    tab.wait()
    expect(tab.player).to_contain_text("Original, 900 × 700")
    assert tab.state("step") == 2
    for colors in (4, 16):
        tab.page.get_by_role("slider", name="Colours").fill(str(colors))
        tab.page.get_by_role("button", name="Download").first.click()
        with tab.page.expect_download() as saved:
            tab.page.get_by_role("button", name="Download the PNG").click()
        tab.page.get_by_role("button", name="Close").click()
        assert len(Image.open(saved.value.path()).getcolors()) == colors
        assert saved.value.suggested_filename == f"mine-k{colors}.png"


def test_an_exercise_and_its_answer_outlast_the_player_back_and_a_reload(visit):
    tab = visit("/exercises", wait=False)
    tab.page.get_by_role("button", name="New problem").click()
    expect(tab.page).not_to_have_url(re.compile(r"seed=1$"))
    row = tab.page.get_by_role("radiogroup", name="Point 2", exact=True)
    with tab.page.expect_event("console", lambda line: line.text == "saved"):
        tab.page.evaluate(
            """const watch = setInterval(() => {
                const { answers } = JSON.parse(JSON.parse(sessionStorage["clustering-explorer/tab"]).state);
                if (Object.values(answers).some(([clusters]) => clusters[1] === 1)) console.log("saved");
            }, 20)"""
        )
        row.get_by_text("1", exact=True).click()
    address, paper = tab.page.url, tab.page.locator(".paper").first.inner_text()
    tab.page.get_by_role("button", name="Open in the player").click()
    tab.wait()
    tab.page.go_back()
    expect(row).to_be_visible()
    tab.page.reload()
    expect(row.get_by_role("radio", name="1")).to_be_checked()
    assert (tab.page.url, tab.page.locator(".paper").first.inner_text()) == (address, paper)


def test_a_slider_moved_while_a_file_is_read_applies_to_that_file(visit):
    tab = visit("/kmeans")
    with tab.page.expect_response(lambda response: response.request.method == "PUT"):
        tab.upload("x,y\n" + "".join(f"{row % 1009},{row % 997}\n" for row in range(300_000)))
    for k in (5, 6, 7):
        tab.page.get_by_role("slider", name="k").first.fill(str(k))
    points_become(tab, 300_000)
    expect(tab.player).to_have_attribute("data-clusters", "7")


def test_an_upload_that_is_cut_off_says_so_and_is_sent_again(visit, server, relay):
    tab = visit("/kmeans", url=relay.url, may_log_errors=True)
    relay.cut()
    tab.upload(TABLE)
    notice = tab.page.locator(".upload-notice")
    expect(notice).to_contain_text("The connection dropped while mine.csv")
    assert asks_before_leaving(tab)
    relay.leads_to = server.port
    points_become(tab, 60)
    expect(notice).to_be_hidden()


@pytest.mark.parametrize("bad", [b"\x89PNG\r\n\x1a\n" + bytes(range(256)), b'x,y\n"1,234",5\n"2,500",7\n'])
def test_preview_still_shows_the_loaded_file_after_a_bad_one(visit, bad):
    tab = visit("/kmeans")
    tab.upload(TABLE)
    points_become(tab, 60)
    tab.upload(bad, "bad.png")
    expect(tab.problems).to_contain_text("unchanged")
    tab.page.get_by_role("button", name="Preview").click()
    if bad.startswith(b"x"):
        tab.page.get_by_role("button", name="Show the file that is loaded").click()
    expect(tab.page.get_by_role("dialog")).to_contain_text("Rows: 60")


def test_switching_language_while_plotly_loads_still_gives_a_player(visit):
    tab, held = visit("/", wait=False), []
    tab.page.route("**/plotly.min.js", lambda route: held.append(route))
    tab.go_to("DBSCAN")
    expect(tab.page.get_by_role("button", name="Paste")).to_be_visible()
    tab.page.get_by_text("中文").click()
    expect(tab.page.get_by_role("button", name="粘贴")).to_be_visible()
    while not held:
        tab.page.wait_for_timeout(20)
    held[0].continue_()
    tab.wait()
    expect(tab.player).to_have_attribute("lang", "zh")
    tab.page.get_by_text("English").click()
    expect(tab.player).to_have_attribute("lang", "en")


def test_back_to_an_address_without_settings_shows_none(visit):
    tab = visit("/kmeans")
    tab.type("k", 7)
    tab.page.go_back()
    expect(tab.player).to_have_attribute("data-clusters", "4")
