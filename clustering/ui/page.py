"""The page that every algorithm shares, and what surrounds all pages."""

from itertools import chain
from pathlib import Path

import streamlit as st

from clustering.catalog import PAGES
from clustering.declaration.algorithm import Algorithm
from clustering.locales import LANGUAGES
from clustering.ui.links import follow_link
from clustering.ui.live_player import show_player, toolbar_state
from clustering.ui.parts import Status, page_part
from clustering.ui.session import language, read_address, read_language, say, visitor
from clustering.ui.storage import send_state, take_messages, wait_for_greeting
from clustering.ui.toolbar import show_toolbar
from clustering.ui.toolbar.binding import bound

_HERE = Path(__file__).parent
OTHER_PAGES = {"compare": ("compare", "overview"), "teach": ("lessons", "exercises", "image")}
PAGE_NAMES = (*PAGES, *chain(*OTHER_PAGES.values()))


def show_app() -> None:
    status = Status()
    with status.of_tasks():
        take_messages()
    _show_header()
    page = st.navigation(_pages_by_family(), position="top")
    wait_for_greeting(status.show)
    with page_part("page", status):
        page.run()


def show_algorithm(algorithm: Algorithm) -> None:
    if (query := read_address(algorithm.name)) is not None:
        follow_link(visitor(), algorithm, query)
    show_toolbar(algorithm)
    show_player(algorithm, toolbar_state(algorithm))


def show_problem() -> None:
    """For a page that has no player to show it."""
    for problem in visitor().problems[:1]:
        st.container(key="problem").text(problem.message(language()))


def page_of(algorithm: Algorithm) -> str:
    return f"pages/{algorithm.name}.py"


def _show_header() -> None:
    """The logo, the style sheet, the control that forgets, and the language switch."""
    read_language()
    st.set_page_config(page_icon=str(_HERE / "logo.svg"), layout="wide")
    st.logo(str(_HERE / "logo.svg"), size="large")
    st.html(_HERE / "page.css")
    st.html(f"<style>:root {{ --offline-note: '{say('page.offline')}'; }}</style>")

    def switch(chosen: str) -> None:
        visitor().chosen_language = chosen

    send_state()
    st.container(key="language", width="content").segmented_control(
        say("page.language"),
        LANGUAGES,
        format_func=LANGUAGES.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("language", language(), switch, clears_problems=False),
    )


def _pages_by_family() -> dict[str, list[st.Page]]:
    """A family of several algorithms is a menu; one that stands alone is a plain link."""
    families: dict[str, list[st.Page]] = {}
    for algorithm in PAGES.values():
        page = st.Page(page_of(algorithm), title=say(f"{algorithm.name}.title"))
        families.setdefault(say(f"page.{algorithm.family}"), []).append(page)
    for family, names in OTHER_PAGES.items():
        pages = [st.Page(f"pages/{name}.py", title=say(f"{name}.title")) for name in names]
        families[say(f"page.{family}")] = pages
    alone = [pages[0] for pages in families.values() if len(pages) == 1]
    home = st.Page("pages/home.py", title=say("home.title"), default=True)
    return {"": [home, *alone]} | {family: pages for family, pages in families.items() if len(pages) > 1}
