from pathlib import Path

from playwright.sync_api import expect
from sklearn.cluster import KMeans

from clustering.teaching.exercises.problems import make_problem


def first_question(visit, path):
    tab = visit(path)
    card = tab.page.get_by_test_id("predict")
    tab.press("Predict")
    expect(card).to_contain_text("ahead")
    tab.page.get_by_role("combobox", name="Speed").select_option("16")
    tab.press("Play")
    expect(card).to_have_attribute("data-state", "asking")
    tab.wait()
    return tab, card


def test_predicting_where_a_centre_goes(visit):
    tab, card = first_question(visit, "/kmeans?sample=watermelon&init=0.403,0.237;0.343,0.099;0.478,0.437")
    expect(card).to_contain_text("Where will centre 2 go?")
    expect(tab.summary).to_have_text("", use_inner_text=True)
    tab.page.mouse.click(*tab.pixel_of(0.6, 0.4))
    expect(card).to_contain_text("Right. Centre 2 goes to the mean of its 13 points")
    expect(card).to_contain_text("0.6024")  # as in the textbook

    tab.page.keyboard.press("Enter")  # continues
    expect(card).to_contain_text("Where will centre 0 go?")
    for key in ("ArrowLeft", "Enter"):
        tab.page.keyboard.press(key)
    expect(card).to_contain_text("Not quite.")
    expect(card).to_contain_text("Score: 1 of 2")

    tab.type("k", 2)
    expect(card).not_to_contain_text("Score")
    assert tab.state("step") == 0


def test_predicting_a_core_point_from_the_keyboard(visit):
    tab, card = first_question(visit, "/dbscan?sample=watermelon&eps=0.11&min_pts=5")
    number, step = int(card.inner_text().split()[2]), tab.state("step")
    textbook_cores = {3, 5, 6, 8, 9, 13, 14, 18, 19, 24, 25, 28, 29}
    tab.page.keyboard.press("y" if number in textbook_cores else "n")
    expect(card).to_contain_text("Score: 1 of 1")
    expect(tab.player).to_have_attribute("data-step", str(step + 1))


def test_predicting_a_merge_with_the_tree_and_the_matrix_hidden(visit):
    tab, card = first_question(visit, "/agnes?sample=watermelon&linkage=complete")
    expect(tab.player.locator(".chart:visible, .table:visible")).to_have_count(0)
    for melon in ((0.697, 0.460), (0.725, 0.445)):
        tab.page.mouse.click(*tab.pixel_of(*melon))
    expect(card).to_contain_text("Right. The closest are {1} and {29}, at 0.03176")

    tab.press("Continue")
    expect(card).to_have_attribute("data-state", "asking")
    tab.page.keyboard.press("PageDown")
    expect(card).to_contain_text("The answer:")
    expect(card).to_contain_text("Score: 1 of 1")
    tab.press("Predict")
    expect(tab.player.locator(".chart")).to_be_visible()


def test_an_exercise_is_checked_printed_and_played(visit):
    tab, problem = visit("/exercises?algorithm=kmeans&seed=4", wait=False), make_problem("kmeans", 4)
    page, labels = tab.page, KMeans(2, init=problem.points[:2], n_init=1).fit_predict(problem.points)

    def answer(point, cluster):
        page.get_by_role("radiogroup", name=f"Point {point + 1}").get_by_text(str(cluster)).click()

    for point, label in enumerate(labels):
        answer(point, 1 - label if point else label)
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("6 of the 7 points")).to_be_visible()
    answer(0, 1 - labels[0])
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_text("Right: that is just")).to_be_visible()

    page.get_by_role("button", name="Print a sheet").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the sheet").click()
    assert "1. k-means (seed 4)" in Path(download.value.path()).read_text(encoding="utf-8")

    page.keyboard.press("Escape")
    page.get_by_role("button", name="Open in the player").click()
    tab.wait()
    assert (tab.state("points"), tab.state("clusters")) == (7, 2)
    expect(tab.summary).to_contain_text("3 rounds")
