import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from clustering.teaching.lessons import built_in_lessons

MARKUP = "<img src=//example.invalid/a> **not bold**"


BLOBS = "/kmeans?sample=blobs&size=200"
# As Share wrote it in the first release.
RELEASED_LINK = (
    "/kmeans?k=3&init=first&restarts=1&max_iter=300&tol=0&seed=0"
    "&size=200&noise=0.3&sample_seed=19&sample=blobs&scaling=zscore&step=2&tab=point&points=7"
)


def shared_link(tab):
    tab.press("Share")
    link = tab.page.get_by_role("textbox", name="Link to").input_value()
    tab.page.keyboard.press("Escape")
    return "/" + link.split("/", 3)[3]


def address(tab):
    return "/" + tab.page.url.split("/", 3)[3]


def paintings(tab):
    """Each plot's pixels."""
    tab.wait()
    return tab.page.locator("canvas.cloud").evaluate_all("all => all.map((canvas) => canvas.toDataURL())")


def recoloured(visit):
    """A tab whose five clusters no longer have the default colours."""
    tab = visit(BLOBS + "&k=4&colors=dcba")
    tab.type("k", 5)
    assert tab.query()["colors"] != "dcba"
    return tab


def assert_shows_range(tab, wanted):
    """All of it, and no more than the plot's shape makes necessary."""
    (left, right, bottom, top), seen = wanted, np.array(tab.view())
    spare = (seen - wanted) * [-1, 1, -1, 1] / max(right - left, top - bottom)
    assert spare.min() == pytest.approx(0, abs=1e-3)
    assert (spare[0], spare[2]) == pytest.approx((spare[1], spare[3]), abs=1e-3)


def test_links_give_the_authors_colours_and_zoom(visit):
    author = recoloured(visit)
    reader = visit(address(author))
    assert paintings(reader) == paintings(author)

    plain = visit(address(author).replace("colors=", "unknown="))
    assert paintings(plain) != paintings(author)
    # In the author's own tab too, a link without colours gives the default ones.
    author.page.evaluate("(link) => history.pushState({}, '', link)", address(plain))
    author.page.go_back()
    author.page.go_forward()
    author.page.wait_for_function(
        "(seen) => document.querySelector('canvas.cloud').toDataURL() === seen", arg=paintings(plain)[0]
    )

    for _ in range(2):
        reader.press("Zoom in")
    plain.page.set_viewport_size({"width": 900, "height": 1000})
    plain.page.goto(plain.page.url.split("/kmeans")[0] + shared_link(reader))
    plain.wait()
    assert_shows_range(plain, reader.view())
    assert plain.query()["colors"] == reader.query()["colors"]


def test_a_comparisons_address_gives_its_colours(visit):
    author = visit("/compare?sample=blobs&size=200&a=kmeans&a.k=4&a.colors=dcba&b=dbscan")
    assert author.query()["a.colors"] == "dcba"
    plain = paintings(visit(address(author).replace("a.colors=", "unknown=")))
    assert all(one != other for one, other in zip(plain, paintings(author), strict=True))


def test_a_released_link_opens_whole(visit):
    tab = visit(RELEASED_LINK)
    expect(tab.problems).to_be_hidden()
    assert (tab.state("step"), tab.state("points"), tab.state("clusters")) == (2, 200, 3)
    expect(tab.summary).to_contain_text("SSE 102.8")
    expect(tab.page.get_by_role("tab", selected=True)).to_have_text("Point")
    expect(tab.page.get_by_role("tabpanel").get_by_role("spinbutton")).to_have_value("8")


def test_a_pages_own_sample_does_not_become_the_users_choice(visit):
    tab = visit("/agnes")
    assert (tab.state("points"), tab.query()) == (12, {})
    assert "size=12" in shared_link(tab)
    tab.page.reload()
    tab.wait()
    tab.go_to("DBSCAN")
    expect(tab.player).to_have_attribute("data-points", "500")

    tab.go_to("Overview", "Compare")
    tile = tab.page.get_by_test_id("stPageLink-NavLink").filter(has_text="AGNES")
    expect(tile).to_be_visible()
    assert "sample" not in tab.query()
    tile.click()
    expect(tab.player).to_have_attribute("data-points", "500")
    assert tab.query()["sample"] == "smiley"


def test_scenes_go_to_the_chosen_lesson_once_with_their_colours_and_zoom(visit):
    tab = recoloured(visit)
    tab.press("Zoom in")
    zoom, colors = tab.view(), tab.query()["colors"]
    tab.press("Share")
    lessons = tab.page.get_by_role("combobox", name="Lesson to add to")
    for choice, says in (
        ("A new lesson", "scene 1 of “My lesson”"),
        ("A new lesson", "scene 1 of “My lesson 2”"),
        ("My lesson", "scene 2 of “My lesson”"),
    ):
        lessons.select_option(label=choice)
        tab.page.get_by_role("button", name="Add to lesson").dblclick(delay=150)
        tab.wait()
        expect(tab.page.get_by_role("dialog")).to_contain_text(says)
    tab.page.keyboard.press("Escape")
    tab.go_to("Lessons")
    expect(tab.page.locator(".lesson .counter")).to_have_text("1 / 2")
    tab.wait()
    assert_shows_range(tab, zoom)
    assert f"colors={colors}" in shared_link(tab)


def test_editing_keeps_the_other_language_takes_the_screen_and_deleting_can_be_undone(visit):
    def edit(button, **fields):
        tab.page.get_by_role("button", name="Edit").click()
        for name, words in fields.items():
            tab.page.get_by_role("textbox", name=name).fill(words)
        tab.page.get_by_role("button", name=button).click()
        expect(tab.page.get_by_role("dialog")).to_be_hidden()

    original = built_in_lessons()["density"]
    tab = visit("/lessons?lesson=density&scene=2")
    counter, count = tab.page.locator(".lesson .counter"), len(original.scenes)
    tab.type("MinPts", 4)
    tab.scrub(3)
    tab.page.get_by_role("tab", name="Scores").click()
    tab.press("Zoom in")
    zoom = tab.view()
    edit("Keep changes", title="Mine", Text="My words")
    expect(tab.page.get_by_test_id("lesson-text")).to_have_text("My words")
    tab.wait()
    with tab.page.expect_download() as saved:
        tab.page.get_by_role("button", name="Save").click()
    lesson = json.loads(saved.value.path().read_bytes())
    scene = lesson["scenes"][1]
    assert lesson["title"] == original.title | {"en": "Mine"}
    assert scene["text"] == original.scenes[1].text | {"en": "My words"}
    assert (scene["settings"]["min_pts"], scene["step"], scene["tab"]) == ("4", 3, "scores")
    assert scene["zoom"] == pytest.approx(zoom, abs=1e-3)

    edit("Delete this scene")
    expect(counter).to_have_text(f"2 / {count - 1}")
    edit("Delete the whole lesson")
    expect(tab.page).to_have_url(re.compile("lesson=textbook"))
    for left in (count - 1, count):
        tab.page.get_by_role("button", name="Undo delete").click()
        expect(counter).to_have_text(f"2 / {left}")
    expect(tab.page.get_by_role("button", name="Undo delete")).to_be_hidden()
    expect(tab.page.get_by_test_id("lesson-text")).to_have_text("My words")
    expect(tab.player).to_have_attribute("data-step", "3")


def test_a_copied_link_restores_the_step_in_a_new_tab(visit):
    tab = visit("/dbscan?sample=rings&size=200", permissions=["clipboard-read", "clipboard-write"])
    tab.type("MinPts", 7)
    tab.scrub(42)
    tab.press("Share")
    tab.press("Copy link")
    expect(tab.page.get_by_text("The link is copied")).to_be_visible()
    other = visit("/" + tab.page.evaluate("navigator.clipboard.readText()").split("/", 3)[3])
    assert other.state("step") == 42
    assert other.sentence.inner_text() == tab.sentence.inner_text()
    assert other.box("eps").input_value() == tab.box("eps").input_value()


def test_a_lesson_is_made_edited_saved_and_opened_with_its_data(visit):
    tab = visit("/kmeans?k=2")
    tab.upload("x,y\n0,0\n1,0.5\n9,9\n8,9.5\n7,7\n")
    expect(tab.player).to_have_attribute("data-points", "5")
    for number, step in enumerate((2, 4), start=1):
        tab.scrub(step)
        tab.press("Share")
        tab.page.get_by_role("textbox", name="What to say").fill(f"{MARKUP} {step}")
        tab.press("Add to lesson")
        expect(tab.page.get_by_text(f"Added as scene {number}")).to_be_visible()
        tab.page.keyboard.press("Escape")
    tab.go_to("Lessons")
    expect(tab.page.get_by_test_id("lesson-text")).to_have_text(f"{MARKUP} 2")
    tab.page.get_by_role("button", name="Edit").click()
    tab.page.get_by_role("spinbutton", name="Its place").fill("2")
    tab.page.get_by_role("button", name="Keep changes").click()
    expect(tab.player).to_have_attribute("data-scene", "2")
    with tab.page.expect_download() as saved:
        tab.page.get_by_role("button", name="Save").click()
    content = saved.value.path().read_text(encoding="utf-8")

    student = visit("/lessons")
    student.upload(json.dumps(json.loads(content) | {"version": 99}))
    expect(student.problems).to_contain_text("newer")
    student.upload(content)
    expect(student.page.get_by_test_id("lesson-text")).to_have_text(f"{MARKUP} 4")
    expect(student.player).to_have_attribute("data-step", "4")
    assert (student.state("points"), student.state("clusters")) == (5, 2)
    student.type("k", 3)
    assert student.state("clusters") == 3
    student.page.keyboard.press("PageDown")  # at a run's end, a presenter turns the page
    expect(student.player).to_have_attribute("data-step", "2")
    expect(student.player).to_have_attribute("data-clusters", "2")


def test_a_presenter_gets_through_a_long_run_and_a_link_keeps_the_points_explained(visit):
    tab = visit("/lessons?lesson=density&scene=1")
    expect(tab.page.get_by_role("button", name="Predict")).to_be_visible()
    for _ in range(3):  # play, jump to the end, turn the scene
        tab.page.keyboard.press("PageDown")
    expect(tab.player).to_have_attribute("data-scene", "2")

    tab = visit("/lessons?lesson=density&scene=4")
    answer = tab.page.locator(".blocks")
    expect(answer).to_contain_text("reachable")
    other = visit(shared_link(tab))
    expect(other.page.locator(".blocks")).to_have_text(answer.text_content())
