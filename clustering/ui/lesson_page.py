"""The lessons page: one scene at a time, with its text and live sliders."""

import streamlit as st
from msgspec.structs import replace

from clustering.data.names import file_stem
from clustering.errors import InputError
from clustering.lessons.editing import with_scenes
from clustering.lessons.file import LONGEST_TEXT, MOST_SCENES, in_language, read_lesson, write_lesson
from clustering.parameters import Number, Values
from clustering.ui.message import describe_run, describe_teaching
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.session import classroom, language, read_address, runs, say, visitor
from clustering.ui.stage import latest_request, mount, obey_settings
from clustering.ui.toolbar.binding import bound
from clustering.ui.toolbar.files import upload_button

_PAGE, _KEY = "lessons", "lesson_player"
SCENE = Number("scene", default=1, least=1, most=MOST_SCENES)


def show_lessons() -> None:
    room = classroom()
    room.guest.chosen_language = language()
    if query := read_address(_PAGE):
        name = query.get("lesson", next(iter(room.lessons)))
        visitor().problems = []
        place = visitor().parse([SCENE], query).get("scene", 1) - 1
        if name not in room.lessons:
            name, place = next(iter(room.lessons)), 0
            visitor().problems.append(InputError("lessons.missing"))
        room.go_to(name, place)
        room.guest.problems += visitor().problems
    elif room.chosen not in room.lessons:
        room.go_to(next(iter(room.own or room.lessons)))
    _show_toolbar()
    _show_scene(len(room.lessons))


def _show_toolbar() -> None:
    room = classroom()
    titles = {
        name: f"{number}. {in_language(lesson.title, language())}" + say("lessons.yours") * (name in room.own)
        for number, (name, lesson) in enumerate(room.lessons.items(), start=1)
    }
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say("lessons.title"), anchor=False, width="content")
        choice = bound(f"lesson_{hash(tuple(titles.values()))}", room.chosen, room.go_to)
        st.selectbox(
            say("lessons.lesson"),
            titles,
            format_func=titles.__getitem__,
            label_visibility="collapsed",
            width=380,
            **choice,
        )
        upload_button(say("lessons.open"), lambda name, content: _open(content))
        if st.button(say("lessons.edit"), icon=":material/edit:"):
            st.dialog(say("lessons.edit_title"), width="medium")(_edit)()
        name = file_stem(in_language(room.lesson.title, language()) + ".json")
        save = say("lessons.save")
        st.download_button(
            save,
            lambda: write_lesson(room.lesson),
            f"{name}.json",
            icon=":material/download:",
            on_click="ignore",
        )


def _open(content: bytes) -> None:
    room = classroom()
    try:
        room.go_to(room.keep(read_lesson(content)))
    except InputError as problem:
        room.guest.problems = [problem.with_traceback(None)]


def _edit() -> None:
    """Editing a built-in lesson makes a copy of it."""
    room = classroom()
    lesson, place, scenes = room.lesson, room.place, list(room.lesson.scenes)
    old_title, old_text = (in_language(each, language()) for each in (lesson.title, room.scene.text))
    with st.form("edit", border=False):
        title = st.text_input(say("lessons.lesson_title"), old_title, max_chars=200)
        words = st.text_area(say("lessons.scene_text", number=place + 1), old_text, max_chars=LONGEST_TEXT)
        moved_to = st.number_input(say("lessons.position"), 1, len(scenes), place + 1) - 1
        with st.container(horizontal=True):
            kept = st.form_submit_button(say("lessons.keep"), type="primary")
            deleted = st.form_submit_button(say("lessons.delete"), disabled=len(scenes) == 1)
    if not (kept or deleted):
        return
    scene = scenes.pop(place)
    if kept:  # words that were left alone keep their other language
        scenes.insert(moved_to, scene if words == old_text else replace(scene, text=words))
    edited = with_scenes(lesson if title == old_title else replace(lesson, title=title), scenes)
    name = room.chosen if room.chosen in room.own else room.keep(edited)
    room.own[name] = edited
    room.go_to(name, moved_to if kept else place)
    st.rerun()


@st.fragment
def _show_scene(lessons_listed: int) -> None:
    room, request = classroom(), latest_request(_KEY)
    if lessons_listed != len(room.lessons):  # adding a scene has begun a new one
        st.rerun()
    run = runs().run(room.job(), PATIENCE_SECONDS, room.guest.colors["a"])
    lesson = {
        "title": say(f"{room.scene.algorithm}.title"),
        "text": in_language(room.scene.text, language()),
        "place": room.place,
        "count": len(room.lesson.scenes),
    }
    pane = describe_run(run, room.guest, request.get("has", ())) | {"canDraw": False, "lesson": lesson}
    pane |= describe_teaching(run.job, room.guest)
    mount(_KEY, {"panes": [pane]}, {"lesson": room.chosen, "scene": str(room.place + 1)}, _obey)


def _obey(wishes: Values) -> None:
    room, wish = classroom(), wishes.get("a", {})
    obey_settings(room.guest, room.job(), wish, room.scene.algorithm)
    if "scene" in wish:
        room.go_to(room.chosen, wish["scene"])
