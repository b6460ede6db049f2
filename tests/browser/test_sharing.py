import json

from playwright.sync_api import expect

MARKUP = "<img src=//example.invalid/a> **not bold**"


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
    tab.press("Share")
    other = visit("/" + tab.page.get_by_role("textbox", name="Link to").input_value().split("/", 3)[3])
    expect(other.page.locator(".blocks")).to_have_text(answer.text_content())
