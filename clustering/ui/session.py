"""The visitor behind this script run: their language, and keeping them in step with the address bar."""

import streamlit as st

from clustering.locales import LANGUAGES, fill
from clustering.ui.address import Query
from clustering.ui.runs import Runs
from clustering.ui.sessions import SESSIONS, Session
from clustering.ui.streamlit_internals import is_history_navigation, session_id
from clustering.ui.visitor import Visitor
from clustering.ui.visitor_lessons import VisitorLessons


def session() -> Session:
    own: Session | None = st.session_state.get("session")
    if own is None:
        own = st.session_state["session"] = Session(session_id())
        SESSIONS[own.id] = own
    own.use()
    return own


def visitor() -> Visitor:
    return session().visitor


def visitor_lessons() -> VisitorLessons:
    return session().lessons


def runs(side: str = "a") -> Runs:
    return session().runs[side]


def language() -> str:
    return visitor().language


def say(key: str, **values: object) -> str:
    return fill(key, language(), values)


def read_language() -> None:
    """Set the language: the one chosen with the switch or by a link, or else the browser's."""
    visitor().browser_language = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    if visitor().chosen_language is None and st.query_params.get("lang") in LANGUAGES:
        visitor().chosen_language = st.query_params["lang"]


def read_address(page: str) -> Query | None:
    """The query, if it is one to follow. It may be empty, after Back."""
    own = session()
    if own.address.page != page:
        own.visitor.opening = None
        if own.address.page:
            own.visitor.problems = []
        own.drop_runs()  # which stops any that the last page was waiting for
    return own.address.read(page, st.query_params.to_dict(), is_history_navigation())


def write_address(query: Query) -> None:
    if chosen := visitor().chosen_language:
        query = query | {"lang": chosen}
    if session().address.write(query):
        st.query_params.from_dict(query)
