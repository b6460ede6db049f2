"""The player on a page: it asks for settings and edits, and gets back the run to play."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering.declaration.algorithm import Algorithm, new_seed
from clustering.errors import InputError
from clustering.job import Job
from clustering.parameters import Values
from clustering.ui.assets import component
from clustering.ui.drawing import can_draw
from clustering.ui.links import make_link
from clustering.ui.message import describe_run, describe_teaching
from clustering.ui.opening import parse_opening
from clustering.ui.packing import pack
from clustering.ui.parts import noting_problems, with_status
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.session import classroom, runs, visitor, write_address
from clustering.ui.visitor import Visitor

LARGEST_PART = 1_000_000  # bytes. Streamlit copies a message three times for each visitor


def latest_request(key: str) -> Values:
    return st.session_state.get(key, {}).get("request") or {}


def mount(key: str, message: dict[str, Any], link: dict[str, str], obey: Callable[[Values], None]) -> None:
    """Show the component. `obey` gets the next wishes, by side, before the script runs again."""

    def obey_once() -> None:
        request = latest_request(key)
        if request["id"] != st.session_state.get("obeyed"):  # one that seemed lost is sent again
            st.session_state["obeyed"] = request["id"]
            for side, wish in request["sides"].items():
                if wish.get("stop"):
                    runs(side).stop()
                elif wish.get("again"):
                    runs(side).resume()
            with noting_problems():
                obey(request["sides"])

    if not latest_request(key).get("dragging"):  # one entry in the history for a drag
        write_address(link)
    data = pack(message | {"answers": st.session_state.get("obeyed")}, LARGEST_PART)
    component("player")(key=key, data=data, on_request_change=obey_once)


@st.fragment
@with_status
def show_player(algorithm: Algorithm, toolbar_shows: object) -> None:
    """A fragment, so a slider move reruns this and nothing else."""
    key = f"player_{algorithm.name}"
    request = latest_request(key)
    if not request.get("dragging") and toolbar_shows != toolbar_state(algorithm):
        st.rerun()
    run = runs().run(visitor().job(algorithm), PATIENCE_SECONDS, visitor().colors["a"])
    pane = describe_run(run, visitor(), request.get("has", ())) | describe_teaching(
        run.job, visitor(), classroom()
    )
    mount(
        key,
        {"panes": [pane]},
        make_link(visitor(), run.job),
        lambda wishes: _obey(algorithm, wishes.get("a", {})),
    )


def toolbar_state(algorithm: Algorithm) -> object:
    """What drawing can change in the toolbar, which is outside the fragment."""
    source = visitor().settings.resolved(visitor().source(algorithm), algorithm.name)
    return visitor().data_values(algorithm)["sample"], source.selection


def obey_settings(user: Visitor, job: Job, wish: Values, slot: str) -> None:
    algorithm = job.algorithm
    user.scene_added = None
    if scene := wish.get("add"):
        opening, user.problems = parse_opening(scene["view"])
        try:
            user.scene_added = classroom().add_scene(user, job, opening, scene["text"], scene["lesson"])
        except InputError as problem:
            user.problems = [problem.with_traceback(None)]
    if wish.get("settings") or wish.get("reshuffle") or wish.get("edits"):
        user.move_on()
        user.choose(algorithm, wish["settings"], slot, job.source)
    if wish.get("reshuffle") and algorithm.reshuffle:
        changes = algorithm.reshuffle({**job.values, **user.settings.chosen(slot, job.source)})
        user.choose(algorithm, {**changes, "seed": str(new_seed())}, slot, job.source)


def _obey(algorithm: Algorithm, wish: Values) -> None:
    user = visitor()
    obey_settings(user, user.job(algorithm), wish, algorithm.name)
    for edit in wish.get("edits", ()):
        job = user.job(algorithm)
        # An edit is meant for the data that it was drawn on, and no other.
        if can_draw(job) and edit["frame"] == job.source.frame:
            try:
                user.draw(job, edit)
            except InputError as problem:
                user.problems = [problem.with_traceback(None)]
