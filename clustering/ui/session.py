"""The visitor behind this script run: their language, and keeping them in step with the address bar."""

import streamlit as st

from clustering.catalog import Algorithm
from clustering.locales import LANGUAGES, text
from clustering.ui.visitor import Visitor


def visitor() -> Visitor:
    current: Visitor = st.session_state.setdefault("visitor", Visitor())
    return current


def language() -> str:
    """The one chosen with the switch or by a link, or else the browser's."""
    return visitor().language or ("zh" if (st.context.locale or "").lower().startswith("zh") else "en")


def say(key: str, **values: object) -> str:
    return text(key, language()).format(**values)


def read_language() -> None:
    if visitor().language is None and st.query_params.get("lang") in LANGUAGES:
        visitor().language = st.query_params["lang"]


def read_address(algorithm: Algorithm) -> None:
    """Follow the address if we did not write it: it is then a link, or the browser's Back button."""
    query = st.query_params.to_dict()
    page, written = st.session_state.get("address", (None, None))
    if query.keys() - {"lang"} and (page, written) != (algorithm.name, query):
        visitor().follow_link(algorithm, query)
    elif page != algorithm.name:
        visitor().problems = []
    st.session_state["address"] = (algorithm.name, query)


def write_address(algorithm: Algorithm | None = None) -> None:
    query = visitor().link(algorithm) if algorithm else {}
    if chosen := visitor().language:
        query["lang"] = chosen
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    st.session_state["address"] = (algorithm and algorithm.name, query)
