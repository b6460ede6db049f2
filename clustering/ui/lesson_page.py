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
from clustering.ui.session import language, read_address, runs, say, session, visitor, visitor_lessons
from clustering.ui.storage import upload_button
from clustering.ui.toolbar.binding import bound

_PAGE, _KEY = "lessons", "lesson_player"
SCENE = Number("scene", default=1, least=1, most=MOST_SCENES)


def show_lessons() -> None:
    lessons = visitor_lessons()
    lessons.scene_visitor.chosen_language = language()
    if query := read_address(_PAGE):
        name = query.get("lesson", next(iter(lessons.by_name)))
        visitor().problems = []
        linked = visitor().parse([SCENE, COLORS], query)
        place = linked.get(SCENE.name, 1) - 1
        if name not in lessons.by_name:
            name, place = next(iter(lessons.by_name)), 0
            visitor().problems.append(InputError("lessons.missing"))
        if (name, place) != (lessons.chosen, lessons.place):  # after a reload it stays as the user left it
            lessons.go_to(name, place, linked.get(COLORS.name, COLORS.default))
        lessons.scene_visitor.problems = visitor().problems or lessons.scene_visitor.problems
    if lessons.chosen not in lessons.by_name:
        lessons.go_to(next(iter(lessons.own or lessons.by_name)))
    _open_arrived()
    _show_toolbar()
    _show_scene(_toolbar_state())


def _toolbar_state() -> object:
    """What adding a scene can change in the toolbar, which is outside the fragment."""
    return len(visitor_lessons().own), len(visitor_lessons().deletions)


def _show_toolbar() -> None:
    lessons = visitor_lessons()
    titles = {
        name: f"{number}. {in_language(lesson.title, language())}"
        + say("lessons.yours") * (name in lessons.own)
        for number, (name, lesson) in enumerate(lessons.by_name.items(), start=1)
    }
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say("lessons.title"), anchor=False, width="content")
        choice = bound(f"lesson_{hash(tuple(titles.values()))}", lessons.chosen, lessons.go_to)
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
        name = file_stem(in_language(lessons.lesson.title, language()) + ".json")
        save = say("lessons.save")
        st.download_button(
            save,
            lambda: compute(lambda: write_lesson(lessons.lesson)),
            f"{name}.json",
            icon=":material/download:",
            on_click="ignore",
        )
        if lessons.deletions:
            st.button(say("lessons.undo"), icon=":material/undo:", on_click=lessons.undo_delete)


def _open_arrived() -> None:
    lessons, arrived = visitor_lessons(), session().arrived
    if "lesson" not in arrived:
        return
    try:
        lesson = open_lesson(arrived["lesson"].file)
        if arrived.pop("lesson", None):  # or a later script has got there first
            lessons.go_to(lessons.keep(lesson))
    except InputError as problem:
        arrived.pop("lesson", None)
        lessons.scene_visitor.refuse_file(problem.with_traceback(None))


@with_status
def _edit() -> None:
    lessons = visitor_lessons()
    count, place = len(lessons.lesson.scenes), lessons.place
    title, words = (in_language(each, language()) for each in (lessons.lesson.title, lessons.scene.text))
    with st.form("edit", border=False):
        title = st.text_input(say("lessons.lesson_title"), title, max_chars=200)
        words = st.text_area(say("lessons.scene_text", number=place + 1), words, max_chars=LONGEST_TEXT)
        moved_to = st.number_input(say("lessons.position"), 1, count, place + 1) - 1
        takes_screen = st.checkbox(say("lessons.take_screen"), lessons.has_other_settings)
        with st.container(horizontal=True):
            kept = st.form_submit_button(say("lessons.keep"), type="primary")
            scene_deleted = st.form_submit_button(say("lessons.delete"), disabled=count == 1)
            lesson_deleted = lessons.chosen in lessons.own and st.form_submit_button(
                say("lessons.delete_lesson")
            )
    if kept:
        lessons.edit(language(), title, words, moved_to)
        if takes_screen:
            lessons.take_settings()
    elif scene_deleted:
        lessons.delete_scene()
    elif lesson_deleted:
        lessons.delete_lesson()
    else:
        return
    st.rerun()


@st.fragment
@with_status
def _show_scene(toolbar_shows: object) -> None:
    lessons, has = visitor_lessons(), already_has(_KEY)
    if toolbar_shows != _toolbar_state():
        st.rerun()
    run = runs().run(lessons.job(), PATIENCE_SECONDS, lessons.scene_visitor.colors["a"])
    if run.scene.result and lessons.first_colors is None:
        lessons.first_colors = lessons.scene_visitor.colors["a"].link
    lesson: LessonPlace = {
        "name": lessons.chosen,
        "title": say(f"{lessons.scene.algorithm}.title"),
        "text": in_language(lessons.scene.text, language()),
        "place": lessons.place,
        "count": len(lessons.lesson.scenes),
        "wantsView": lessons.wants_view,
    }
    pane = describe_run(run, lessons.scene_visitor, has) | {"canDraw": False, "lesson": lesson}
    pane = with_teaching(pane, run.job, lessons.scene_visitor, lessons)
    link = {"lesson": lessons.chosen, SCENE.name: str(lessons.place + 1)}
    if lessons.scene.colors is None and lessons.first_colors:  # they depend on the way that led here
        link[COLORS.name] = lessons.first_colors
    mount(_KEY, [pane], link, _apply)


def _apply(changes: Mapping[str, Change]) -> None:
    lessons, change = visitor_lessons(), changes.get("a", {})
    apply_settings(lessons.scene_visitor, lessons.job(), change, lessons.scene.algorithm)
    if "view" in change and lessons.wants_view:
        lessons.take_view(parse_opening(change["view"])[0])
    if "scene" in change:
        lessons.go_to(lessons.chosen, change["scene"])
