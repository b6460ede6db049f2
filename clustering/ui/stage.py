"""The player on a page: it asks for settings and edits, and gets back the run to play."""

import secrets

import streamlit as st

from clustering.catalog.algorithm import Algorithm
from clustering.errors import InputError
from clustering.ui.drawing import can_draw
from clustering.ui.message import describe_run
from clustering.ui.packing import pack
from clustering.ui.server import ASSETS
from clustering.ui.session import runs, visitor, write_address

_LOADER = f"""
const assets = new URL("{ASSETS}/", document.baseURI);
export default async (component) => (await import(`${{assets}}streamlit.js`)).mount(component);
"""


@st.fragment
def show_player(algorithm: Algorithm, toolbar_shows: object) -> None:
    """A fragment, so a slider move reruns this and nothing else."""
    key = f"player_{algorithm.name}"
    request = st.session_state.get(key, {}).get("request") or {}
    if not request.get("dragging") and toolbar_shows != toolbar_state(algorithm):
        st.rerun()
    run = runs().run(visitor().job(algorithm))
    if not request.get("dragging"):  # each address is an entry in the browser's history
        write_address(run.job)
    message = describe_run(run, visitor(), request.get("has", ())) | {"answers": request.get("id")}
    player = st.components.v2.component("player", js=_LOADER, isolate_styles=False)
    player(key=key, data=pack(message), on_request_change=lambda: _obey(algorithm, key))


def toolbar_state(algorithm: Algorithm) -> object:
    """What drawing can change in the toolbar, which is outside the fragment."""
    return visitor().data_values(algorithm)["sample"], visitor().source(algorithm).selection


def _obey(algorithm: Algorithm, key: str) -> None:
    request, user = st.session_state[key].get("request") or {}, visitor()
    if request.get("settings") or request.get("reshuffle") or request.get("edits"):
        user.problems = []
        user.choose(algorithm, request["settings"])
    if request.get("reshuffle") and algorithm.reshuffle:
        changes = algorithm.reshuffle(user.job(algorithm).values)
        user.choose(algorithm, {**changes, "seed": str(secrets.randbelow(100_000))})
    for edit in request.get("edits", ()):
        job = user.job(algorithm)
        # An edit is meant for the data that it was drawn on, and no other.
        if can_draw(job) and (edit["frame"] == job.source.frame or edit["tool"] == "undo"):
            try:
                user.data = user.drawing.edit(job, user.data, edit)
            except InputError as problem:
                user.problems = [problem.with_traceback(None)]
