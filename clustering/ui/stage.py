"""The player on a page: it asks for settings and edits, and gets back the run to play."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from clustering.catalog.algorithm import Algorithm, new_seed
from clustering.errors import InputError
from clustering.job import Job
from clustering.parameters import Values
from clustering.ui.drawing import can_draw
from clustering.ui.links import make_link
from clustering.ui.message import describe_run, describe_teaching
from clustering.ui.opening import Opening
from clustering.ui.packing import pack
from clustering.ui.runs import PATIENCE_SECONDS
from clustering.ui.server import ASSETS
from clustering.ui.session import classroom, runs, visitor, write_address
from clustering.ui.visitor import Visitor

_LOADER = f"""
const assets = new URL("{ASSETS}/", document.baseURI);
export default async (component) => (await import(`${{assets}}streamlit.js`)).mount(component);
"""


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
            obey(request["sides"])

    component = st.components.v2.component("player", js=_LOADER, isolate_styles=False)
    request = latest_request(key)
    address = None if request.get("dragging") else write_address(link)  # one entry in the history for a drag
    data = pack(message | {"answers": request.get("id"), "address": address})
    component(key=key, data=data, on_request_change=obey_once)


@st.fragment
def show_player(algorithm: Algorithm, toolbar_shows: object) -> None:
    """A fragment, so a slider move reruns this and nothing else."""
    key = f"player_{algorithm.name}"
    request = latest_request(key)
    if not request.get("dragging") and toolbar_shows != toolbar_state(algorithm):
        st.rerun()
    run = runs().run(visitor().job(algorithm), PATIENCE_SECONDS, visitor().colors["a"])
    pane = describe_run(run, visitor(), request.get("has", ())) | describe_teaching(run.job, visitor())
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
        opening = Opening(scene["step"], scene["tab"], tuple(scene["points"]))
        try:
            user.scene_added = classroom().add_scene(user, job, opening, scene["text"])
        except InputError as problem:
            user.problems = [problem.with_traceback(None)]
    if wish.get("settings") or wish.get("reshuffle") or wish.get("edits"):
        user.problems = []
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
