import pytest
from playwright.sync_api import expect


def pixel_at(tab, height):
    """Where a height of the dendrogram is, in the window."""
    return tab.player.locator(".chart .graph").evaluate(
        """(graph, height) => {
            const { yaxis } = graph._fullLayout;
            return graph.getBoundingClientRect().top + yaxis._offset + yaxis.d2p(height);
        }""",
        height,
    )


@pytest.mark.parametrize(
    ("path", "cuts"),
    [
        ("/agnes?sample=watermelon&linkage=complete&k=7", {0.25: 6, 0.3: 5, 0.72: 1, 0.55: 2}),
        ("/diana?sample=watermelon&k=7", {0.72: 1, 0.62: 2}),
    ],
)
def test_dragging_the_cut_sets_k_while_the_button_is_down(visit, path, cuts):
    tab = visit(path)
    handle, mouse = tab.page.get_by_test_id("chart-handle"), tab.page.mouse
    box = handle.bounding_box()
    x = box["x"] + box["width"] / 2
    mouse.move(x, box["y"] + box["height"] / 2)
    mouse.down()
    for height, k in cuts.items():
        mouse.move(x, pixel_at(tab, height), steps=3)
        expect(tab.player).to_have_attribute("data-clusters", str(k))
        expect(handle).to_have_text(f"k = {k}")
    mouse.up()
    tab.wait()
    expect(tab.box("k")).to_have_value("2")
    expect(tab.sentence).to_contain_text("leaves 2 clusters")
    tab.page.wait_for_url("**/*k=2*")


def test_the_matrix_of_twelve_points_fits_and_shrinks(visit):
    tab = visit("/agnes")
    table = tab.player.locator(".table")
    for step in range(23):
        tab.scrub(step)
        expect(table.locator("tbody tr")).to_have_count(12 - step // 2)
        expect(table.locator(".lit")).to_have_count(step % 2)
        assert table.evaluate(
            "box => box.scrollWidth <= box.clientWidth && box.scrollHeight <= box.clientHeight"
        )


def test_ward_says_that_it_needs_euclidean_distance(visit):
    expect(visit("/agnes?linkage=ward&metric=manhattan").problems).to_contain_text("only with Euclidean")
