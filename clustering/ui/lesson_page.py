"""The lessons page: one scene at a time, with its text and live sliders."""

from collections.abc import Mapping

import streamlit as st

from clustering.data.names import file_stem
from clustering.errors import InputError
from clustering.parameters import Number
from clustering.server.tasks import compute
from clustering.teaching.lessons.file import LONGEST_TEXT, MOST_SCENES, in_language, write_lesson
from clustering.teaching.lessons.picture import COLORS
from clustering.ui.documents import open_lesson
from clustering.ui.live_player import already_has, apply_settings, mount
from clustering.ui.message import describe_run, with_teaching
from clustering.ui.opening import parse_opening
from clustering.ui.parts import with_status
from clustering.ui.protocol import Change, LessonPlace
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.session import classroom, language, read_address, runs, say, session, visitor
from clustering.ui.storage import upload_button
from clustering.ui.toolbar.binding import bound

_PAGE, _KEY = "lessons", "lesson_player"
SCENE = Number("scene", default=1, least=1, most=MOST_SCENES)


def show_lessons() -> None:
    room = classroom()
    room.guest.chosen_language = language()
    if query := read_address(_PAGE):
        name = query.get("lesson", next(iter(room.lessons)))
        visitor().problems = []
        linked = visitor().parse([SCENE, COLORS], query)
        place = linked.get(SCENE.name, 1) - 1
        if name not in room.lessons:
            name, place = next(iter(room.lessons)), 0
            visitor().problems.append(InputError("lessons.missing"))
        if (name, place) != (room.chosen, room.place):  # after a reload it stays as the user left it
            room.go_to(name, place, linked.get(COLORS.name, COLORS.default))
        room.guest.problems = visitor().problems or room.guest.problems
    if room.chosen not in room.lessons:
        room.go_to(next(iter(room.own or room.lessons)))
    _open_arrived()
    _show_toolbar()
    _show_scene(_toolbar_state())


def _toolbar_state() -> object:
    """What adding a scene can change in the toolbar, which is outside the fragment."""
    return len(classroom().own), len(classroom().deletions)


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
        upload_button("lesson", say("lessons.open"))
        if st.button(say("lessons.edit"), icon=":material/edit:"):
            st.dialog(say("lessons.edit_title"), width="medium")(_edit)()
        name = file_stem(in_language(room.lesson.title, language()) + ".json")
        save = say("lessons.save")
        st.download_button(
            save,
            lambda: compute(lambda: write_lesson(room.lesson)),
            f"{name}.json",
            icon=":material/download:",
            on_click="ignore",
        )
        if room.deletions:
            st.button(say("lessons.undo"), icon=":material/undo:", on_click=room.undo_delete)


def _open_arrived() -> None:
    room, arrived = classroom(), session().arrived
    if "lesson" not in arrived:
        return
    try:
        lesson = open_lesson(arrived["lesson"].file)
        if arrived.pop("lesson", None):  # or a later script has got there first
            room.go_to(room.keep(lesson))
    except InputError as problem:
        arrived.pop("lesson", None)
        room.guest.refuse_file(problem.with_traceback(None))


@with_status
def _edit() -> None:
    room = classroom()
    count, place = len(room.lesson.scenes), room.place
    title, words = (in_language(each, language()) for each in (room.lesson.title, room.scene.text))
    with st.form("edit", border=False):
        title = st.text_input(say("lessons.lesson_title"), title, max_chars=200)
        words = st.text_area(say("lessons.scene_text", number=place + 1), words, max_chars=LONGEST_TEXT)
        moved_to = st.number_input(say("lessons.position"), 1, count, place + 1) - 1
        takes_screen = st.checkbox(say("lessons.take_screen"), room.has_other_settings)
        with st.container(horizontal=True):
            kept = st.form_submit_button(say("lessons.keep"), type="primary")
            scene_deleted = st.form_submit_button(say("lessons.delete"), disabled=count == 1)
            lesson_deleted = room.chosen in room.own and st.form_submit_button(say("lessons.delete_lesson"))
    if kept:
        room.edit(language(), title, words, moved_to)
        if takes_screen:
            room.take_settings()
    elif scene_deleted:
        room.delete_scene()
    elif lesson_deleted:
        room.delete_lesson()
    else:
        return
    st.rerun()


@st.fragment
@with_status
def _show_scene(toolbar_shows: object) -> None:
    room, has = classroom(), already_has(_KEY)
    if toolbar_shows != _toolbar_state():
        st.rerun()
    run = runs().run(room.job(), PATIENCE_SECONDS, room.guest.colors["a"])
    if run.scene.result and room.first_colors is None:
        room.first_colors = room.guest.colors["a"].link
    lesson: LessonPlace = {
        "name": room.chosen,
        "title": say(f"{room.scene.algorithm}.title"),
        "text": in_language(room.scene.text, language()),
        "place": room.place,
        "count": len(room.lesson.scenes),
        "wantsView": room.wants_view,
    }
    pane = describe_run(run, room.guest, has) | {"canDraw": False, "lesson": lesson}
    pane = with_teaching(pane, run.job, room.guest, room)
    link = {"lesson": room.chosen, SCENE.name: str(room.place + 1)}
    if room.scene.colors is None and room.first_colors:  # they depend on the way that led here
        link[COLORS.name] = room.first_colors
    mount(_KEY, [pane], link, _apply)


def _apply(changes: Mapping[str, Change]) -> None:
    room, change = classroom(), changes.get("a", {})
    apply_settings(room.guest, room.job(), change, room.scene.algorithm)
    if "view" in change and room.wants_view:
        room.take_view(parse_opening(change["view"])[0])
    if "scene" in change:
        room.go_to(room.chosen, change["scene"])
