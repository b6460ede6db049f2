"""The visitor behind this script run: their language, and keeping them in step with the address bar."""

import streamlit as st

from clustering.locales import LANGUAGES, text
from clustering.ui.classroom import Classroom
from clustering.ui.runs import Runs
from clustering.ui.visitor import Visitor


def visitor() -> Visitor:
    current: Visitor = st.session_state.setdefault("visitor", Visitor())
    return current


def runs() -> Runs:
    current: Runs = st.session_state.setdefault("runs", Runs())
    return current


def classroom() -> Classroom:
    current: Classroom = st.session_state.setdefault("classroom", Classroom())
    return current


def language() -> str:
    return visitor().language


def say(key: str, **values: object) -> str:
    return text(key, language()).format(**values)


def read_language() -> None:
    """The one chosen with the switch or by a link, or else the browser's."""
    visitor().browser_language = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    if visitor().chosen_language is None and st.query_params.get("lang") in LANGUAGES:
        visitor().chosen_language = st.query_params["lang"]


def read_address(page: str) -> dict[str, str] | None:
    """The query, if we did not write it: it is then a link to follow, or the browser's Back button."""
    query = st.query_params.to_dict()
    last_page, written = st.session_state.get("address", (None, None))
    st.session_state["address"] = (page, query)
    if last_page != page:
        visitor().problems, visitor().opening = [], None
    return query if query.keys() - {"lang"} and (last_page, written) != (page, query) else None


def write_address(page: str, query: dict[str, str]) -> None:
    if chosen := visitor().chosen_language:
        query = query | {"lang": chosen}
    if query != st.query_params.to_dict():
        st.query_params.from_dict(query)
    st.session_state["address"] = (page, query)
