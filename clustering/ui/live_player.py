"""The player on a page: it asks for settings and edits, and gets back the run to play."""

from collections.abc import Callable, Mapping

import streamlit as st

from clustering.declaration.algorithm import Algorithm, new_seed
from clustering.errors import InputError
from clustering.job import Job
from clustering.ui.assets import component
from clustering.ui.drawing import can_draw
from clustering.ui.links import make_link
from clustering.ui.message import describe_run, with_teaching
from clustering.ui.opening import parse_opening
from clustering.ui.packing import pack
from clustering.ui.parts import noting_problems, with_status
from clustering.ui.protocol import Change, Compared, Message, Pane, Request
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.session import runs, visitor, visitor_lessons, write_address
from clustering.ui.visitor import Visitor

LARGEST_PART = 1_000_000  # bytes. Streamlit copies a message three times for each visitor


def _latest_request(key: str) -> Request:
    nothing = Request(id="", sides={}, dragging=False, sent=0, has=[])
    return st.session_state.get(key, {}).get("request") or nothing


def already_has(key: str) -> list[str]:
    return _latest_request(key)["has"]


def mount(
    key: str,
    panes: list[Pane],
    link: dict[str, str],
    apply: Callable[[Mapping[str, Change]], None],
    comparison: Compared | None = None,
) -> None:
    """Show the component. `apply` gets the next changes, by side, before the script runs again."""

    def apply_once() -> None:
        request = _latest_request(key)
        if request["id"] != st.session_state.get("applied"):  # one that seemed lost is sent again
            st.session_state["applied"] = request["id"]
            for side, change in request["sides"].items():
                if change.get("stop"):
                    runs(side).stop()
                elif change.get("again"):
                    runs(side).resume()
            with noting_problems():
                apply(request["sides"])

    if not _latest_request(key)["dragging"]:  # one entry in the history for a drag
        write_address(link)
    message = Message(panes=panes, answers=st.session_state.get("applied"), comparison=comparison)
    component("player")(key=key, data=pack(message, LARGEST_PART), on_request_change=apply_once)


@st.fragment
@with_status
def show_player(algorithm: Algorithm, toolbar_shows: object) -> None:
    """A fragment, so a slider move reruns this and nothing else."""
    key = f"player_{algorithm.name}"
    if not _latest_request(key)["dragging"] and toolbar_shows != toolbar_state(algorithm):
        st.rerun()
    run = runs().run(visitor().job(algorithm), PATIENCE_SECONDS, visitor().colors["a"])
    pane = with_teaching(
        describe_run(run, visitor(), already_has(key)), run.job, visitor(), visitor_lessons()
    )
    mount(key, [pane], make_link(visitor(), run.job), lambda changes: _apply(algorithm, changes.get("a", {})))


def toolbar_state(algorithm: Algorithm) -> object:
    """What drawing can change in the toolbar, which is outside the fragment."""
    source = visitor().settings.resolved(visitor().source(algorithm), algorithm.name)
    return visitor().data_values(algorithm)["sample"], source.selection


def apply_settings(user: Visitor, job: Job, change: Change, slot: str) -> None:
    algorithm = job.algorithm
    user.scene_added = None
    if scene := change.get("add"):
        opening, user.problems = parse_opening(scene["view"])
        try:
            user.scene_added = visitor_lessons().add_scene(user, job, opening, scene["text"], scene["lesson"])
        except InputError as problem:
            user.problems = [problem.with_traceback(None)]
    if change.get("settings") or change.get("reshuffle") or change.get("edits"):
        user.move_on()
        user.choose(algorithm, change.get("settings", {}), slot, job.source)
    if change.get("reshuffle") and algorithm.reshuffle:
        changes = algorithm.reshuffle({**job.values, **user.settings.chosen(slot, job.source)})
        user.choose(algorithm, {**changes, "seed": str(new_seed())}, slot, job.source)


def _apply(algorithm: Algorithm, change: Change) -> None:
    user = visitor()
    apply_settings(user, user.job(algorithm), change, algorithm.name)
    for edit in change.get("edits", ()):
        job = user.job(algorithm)
        # An edit is meant for the data that it was drawn on, and no other.
        if can_draw(job) and edit.get("coordinatesId") == job.source.coordinates_id:
            try:
                user.draw(job, edit)
            except InputError as problem:
                user.problems = [problem.with_traceback(None)]
