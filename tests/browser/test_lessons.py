from playwright.sync_api import expect

from clustering.locales import text
from clustering.teaching.lessons import built_in_lessons

IS_ON_SCREEN = "({ en }) => document.querySelector('[data-testid=lesson-text]').textContent === en"
# One call reads everything, as there are many scenes. The Chinese text is tried in the same bar.
READ_SCENE = """(player, { en, zh }) => {
    const words = player.querySelector("[data-testid=lesson-text]");
    const fits = [zh, en].every((text) => {
        words.textContent = text;
        return words.parentNode.scrollHeight <= words.parentNode.clientHeight + 1;
    });
    return {
        fits,
        step: Number(player.dataset.step),
        last: player.dataset.steps - 1,
        tab: player.querySelector("[role=tab][aria-selected=true]").textContent,
        problems: [...player.querySelectorAll("[role=alert]")].map((each) => each.textContent).join(""),
    };
}"""


def test_every_built_in_lesson_can_be_walked_through(visit):
    tab = visit("/lessons", reduced_motion="reduce")
    forward = tab.page.get_by_role("button", name="Next scene")
    for order, lesson in enumerate(built_in_lessons().values(), start=1):
        tab.choose("Lesson", f"{order}. {lesson.title['en']}")
        for place, scene in enumerate(lesson.scenes):
            if place:
                forward.press("Enter")
            tab.page.wait_for_function(IS_ON_SCREEN, arg=scene.text)
            tab.wait()
            seen = tab.player.evaluate(READ_SCENE, scene.text)
            assert seen["fits"], scene.text
            assert seen["step"] == (seen["last"] if scene.step is None else scene.step)
            assert seen["tab"] == text(f"player.tab_{scene.tab or 'steps'}", "en")
            assert seen["problems"] == ""
        expect(forward).to_be_disabled()
