"""Long work, a dropped connection, and a server that has forgotten the run."""

from playwright.sync_api import expect

from benchmarks.real_app import serve

MINUTES_OF_WORK = "/gaussian_mixture?sample=uniform&size=200000&k=100&max_iter=1000&tol=0&step=1"


def test_long_work_shows_progress_and_gives_way(visit):
    tab = visit(MINUTES_OF_WORK, wait=False)
    expect(tab.player).to_contain_text("Working:")
    assert tab.player.get_attribute("data-clusters") is None
    tab.page.get_by_role("button", name="Export").click()
    tab.page.get_by_role("menuitem").last.click()
    expect(tab.player).to_contain_text("Try again when it is done")
    tab.press("Stop")
    expect(tab.problems).to_contain_text("stopped")
    tab.page.get_by_role("button", name="Run again").click()
    expect(tab.player).to_contain_text("Working:")
    tab.page.get_by_text("More settings").click()
    tab.page.locator("[name=max_iter]").fill("2")
    tab.type("k", 3)
    assert tab.state("clusters") == 3
    assert tab.state("step") == tab.state("steps") - 1, "the link's step was meant for another run"
    expect(tab.player).not_to_contain_text("Working:")


def wait_for_line(tab, is_up):
    note = "getComputedStyle(document.querySelector('.stApp'), '::after').content.includes('No connection')"
    tab.page.wait_for_function(f"{note} !== {str(is_up).lower()}", timeout=90_000)


def plays_on(tab):
    expect(tab.player).not_to_have_attribute("data-step", str(tab.state("step")))
    expect(tab.page.get_by_role("button", name="Pause")).to_be_visible()


def test_playback_outlasts_a_dropped_connection_and_a_change_made_meanwhile_arrives(visit, server, relay):
    tab = visit("/dbscan", url=relay.url, may_log_errors=True)
    tab.upload("x,y\n" + "".join(f"{row},{row % 3}\n" for row in range(400)))
    expect(tab.player).to_have_attribute("data-points", "400")
    tab.page.get_by_role("combobox", name="Speed").select_option("0.1")
    tab.press("Play")
    relay.cut()
    wait_for_line(tab, False)
    plays_on(tab)
    tab.box("eps").fill("0.5")
    tab.box("eps").press("Enter")
    relay.leads_to = server.port
    wait_for_line(tab, True)
    expect(tab.summary).to_contain_text("400 noise points")


def test_playback_outlasts_a_restart_of_the_server(visit, relay):
    tab = visit("/dbscan?sample=uniform&size=2000", url=relay.url, may_log_errors=True)
    tab.page.get_by_role("combobox", name="Speed").select_option("0.1")
    tab.press("Play")
    with serve() as restarted:
        relay.cut()
        relay.leads_to = restarted.port
        tab.page.get_by_role("tab", name="Scores").click()
        expect(tab.player).to_contain_text("Silhouette", timeout=90_000)
        plays_on(tab)


def test_a_photo_stays_while_the_connection_is_down_and_catches_up_after(visit, server, relay):
    tab = visit("/image", url=relay.url, may_log_errors=True)
    compressed = tab.player.locator("figure.main").last
    expect(compressed).to_have_attribute("aria-busy", "false")
    relay.cut()
    tab.scrub(2)
    expect(compressed).to_contain_text("connection")
    assert compressed.locator("canvas").evaluate("canvas => canvas.width") > 1
    relay.leads_to = server.port
    expect(compressed).not_to_contain_text("connection")


def test_an_export_survives_a_run_that_was_forgotten(visit):
    tab = visit("/kmeans", may_log_errors=True)
    tab.page.route("**/export/**", lambda route: route.fulfill(status=404), times=1)
    tab.press("Export")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("menuitem").last.click()
    assert download.value.suggested_filename == "blobs-kmeans.html"
