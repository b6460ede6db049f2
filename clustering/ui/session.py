"""The visitor behind this script run: their language, and keeping them in step with the address bar."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar
from urllib.parse import urlencode

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from clustering.locales import LANGUAGES, text
from clustering.ui.classroom import Classroom
from clustering.ui.runs import Runs
from clustering.ui.seats import SEATS, Seat
from clustering.ui.visitor import Visitor

State = TypeVar("State")


def kept(name: str, make: Callable[[], State]) -> State:
    """Part of this visitor's state, which is made the first time that it is asked for."""
    if name not in st.session_state:
        st.session_state[name] = make()
    state: State = st.session_state[name]
    return state


def seat() -> Seat:
    context = get_script_run_ctx()
    assert context is not None
    own = SEATS[context.session_id] = kept("seat", Seat)
    own.use()
    return own


def visitor() -> Visitor:
    return seat().visitor


def classroom() -> Classroom:
    return seat().classroom


def runs(side: str = "a") -> Runs:
    return seat().runs[side]


def language() -> str:
    return visitor().language


def say(key: str, **values: object) -> str:
    return text(key, language()).format(**values)


def read_language() -> None:
    """The one chosen with the switch or by a link, or else the browser's."""
    visitor().browser_language = "zh" if (st.context.locale or "").lower().startswith("zh") else "en"
    if visitor().chosen_language is None and st.query_params.get("lang") in LANGUAGES:
        visitor().chosen_language = st.query_params["lang"]


@dataclass
class _Address:
    page: str = ""
    queries: tuple[dict[str, str], ...] = ()  # those that the browser may report without anyone navigating
    just_arrived: bool = False


def _address() -> _Address:
    return kept("address", _Address)


def read_address(page: str) -> dict[str, str] | None:
    """The query, if we did not write it: it is then a link to follow, or the browser's Back button."""
    address, query = _address(), st.query_params.to_dict()
    if address.page != page:
        visitor().problems, visitor().opening = [], None
        seat().forget_runs()  # which stops any that the last page was waiting for
    elif query in address.queries:
        return None
    address.page, address.queries, address.just_arrived = page, (query,), True
    return query if query.keys() - {"lang"} else None


def write_address(query: dict[str, str]) -> str | None:
    """Make an entry in the browser's history; or, on arrival, give the query for the player to put in place.

    Streamlit can only add entries, and on arrival it may add this one under the last page's path.
    """
    address = _address()
    if chosen := visitor().chosen_language:
        query = query | {"lang": chosen}
    if address.just_arrived:
        address.queries, address.just_arrived = (*address.queries, query), False
        return urlencode(query)
    if query != address.queries[-1]:
        st.query_params.from_dict(query)
        address.queries = (query,)
    return None
