import re

from playwright.sync_api import expect


def open_panel(tab, title, shows):
    tab.page.get_by_role("tab", name=title).click()
    blocks = tab.player.locator(".blocks")
    expect(blocks).to_contain_text(shows, timeout=30_000)
    return blocks


def click_curve(tab, chart, k):
    """Returns what the chart says about the point, while the pointer is on it."""
    x, y = chart.locator(".graph").evaluate(
        """(graph, k) => {
            const [{ xaxis }, box] = [graph._fullLayout, graph.getBoundingClientRect()];
            return [box.left + xaxis._offset + xaxis.d2p(k), box.top + box.height / 2];
        }""",
        k,
    )
    tab.page.mouse.move(x, y)
    label = chart.locator(".caption").inner_text()
    tab.page.mouse.click(x, y)
    expect(tab.player).to_have_attribute("data-clusters", str(k))
    return label


def test_each_curve_and_button_applies_the_run_that_was_measured(visit):
    tab = visit("/kmeans?k=2&init=first")
    blocks = open_panel(tab, "Choose k", "The elbow is at k = 4.")
    elbow, silhouettes, plot = (blocks.locator(".chart").nth(place) for place in range(3))

    best_sse = click_curve(tab, elbow, 9).removeprefix("k = 9: ")
    expect(tab.summary).to_contain_text(best_sse)
    expect(plot.locator(".bar path")).to_have_count(9)
    tab.page.get_by_role("combobox", name="Start", exact=True).select_option("first")
    tab.type("k", 12)
    tab.press("Use the better start for k = 12")
    expect(blocks).not_to_contain_text("better start")

    mean = click_curve(tab, silhouettes, 6).removeprefix("k = 6: silhouette ")
    expect(plot.locator(".caption")).to_have_text(re.compile(f"mean {mean}$"))

    blocks.get_by_role("button", name="Use k = 4").press("Enter")
    expect(tab.player).to_have_attribute("data-clusters", "4")


def test_a_height_cuts_the_tree(visit):
    tab = visit("/agnes")
    click_curve(tab, open_panel(tab, "Choose k", "widest gap").locator(".chart").first, 7)
    expect(tab.box("k")).to_have_value("7")


def test_a_tile_plays_its_start(visit):
    tab = visit("/kmeans?init=random")
    tile = open_panel(tab, "Starts", "local optima").locator(".gallery button").last
    expect(tile).to_have_attribute("aria-pressed", "false")
    sse = tile.inner_text().splitlines()[0]
    for _ in range(2):  # the second time it is already the run on screen
        tile.click()
        tab.press("Pause")
        expect(tab.summary).to_contain_text(sse)
        expect(tile).to_have_attribute("aria-pressed", "true")
        assert tab.state("step") < tab.state("steps") - 1
