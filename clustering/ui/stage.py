"""The player on a page: it asks for settings, and gets back the run to play."""

import secrets

import streamlit as st

from clustering.catalog.algorithm import Algorithm
from clustering.ui.message import describe_run
from clustering.ui.packing import pack
from clustering.ui.server import ASSETS
from clustering.ui.session import runs, visitor, write_address

_LOADER = f"""
const assets = new URL("{ASSETS}/", document.baseURI);
export default async (component) => (await import(`${{assets}}streamlit.js`)).mount(component);
"""


@st.fragment
def show_player(algorithm: Algorithm) -> None:
    """A fragment, so a slider move reruns this and nothing else."""
    key = f"player_{algorithm.name}"
    request = st.session_state.get(key, {}).get("request") or {}
    run = runs().run(visitor().job(algorithm))
    if not request.get("dragging"):  # each address is an entry in the browser's history
        write_address(run.job)
    message = describe_run(run, visitor(), request.get("has", ())) | {"answers": request.get("id")}
    player = st.components.v2.component("player", js=_LOADER, isolate_styles=False)
    player(key=key, data=pack(message), on_request_change=lambda: _obey(algorithm, key))


def _obey(algorithm: Algorithm, key: str) -> None:
    request = st.session_state[key].get("request") or {}
    if request.get("settings") or request.get("reshuffle"):
        visitor().problems = []
        visitor().choose(algorithm, request["settings"])
    if request.get("reshuffle") and algorithm.reshuffle:
        changes = algorithm.reshuffle(visitor().job(algorithm).values)
        visitor().choose(algorithm, {**changes, "seed": str(secrets.randbelow(100_000))})
