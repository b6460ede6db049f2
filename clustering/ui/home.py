"""The home page: what this is, and where to begin."""

from functools import cache

import streamlit as st

from clustering.algorithms.steps import run
from clustering.catalog import ALGORITHMS, HEADLINE
from clustering.catalog.algorithm import Algorithm
from clustering.ui.page import page_of
from clustering.ui.picture import picture_svg
from clustering.ui.session import read_address, say, write_address
from clustering.ui.visitor import Visitor

WAYS_IN = {"lessons": ":material/school:", "overview": ":material/upload:", "compare": ":material/compare:"}


def show_home() -> None:
    read_address("home")
    write_address({})
    with st.container(key="home"):
        st.title(say("home.name"), anchor=False)
        st.write(say("home.pitch"))
        for column, algorithm in zip(st.columns(2, border=True), HEADLINE, strict=True):
            with column:
                _show_card(algorithm)
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
            st.markdown(f"**{say('home.more')}**", width="content")
            for algorithm in (each for each in ALGORITHMS.values() if each not in HEADLINE):
                name = algorithm.name
                st.page_link(page_of(algorithm), label=say(f"{name}.title"), help=say(f"{name}.idea"))
        for column, (page, icon) in zip(st.columns(3), WAYS_IN.items(), strict=True):
            column.page_link(f"pages/{page}.py", label=f"**{say(f'home.{page}_title')}**", icon=icon)
            column.write(say(f"home.{page}"))


def _show_card(algorithm: Algorithm) -> None:
    title = say(f"{algorithm.name}.title")
    st.subheader(title, anchor=False)
    st.write(say(f"{algorithm.name}.idea"))
    st.image(_picture(algorithm.name), width="stretch")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(say("home.open", name=title), type="primary", icon=":material/play_arrow:"):
            st.switch_page(page_of(algorithm))
        st.page_link(
            page_of(algorithm),
            label=say("home.textbook"),
            icon=":material/menu_book:",
            query_params=algorithm.textbook,
        )


@cache
def _picture(name: str) -> str:
    """The result that the algorithm's page opens on, as SVG."""
    algorithm, _, cloud, values, _ = Visitor().job(ALGORITHMS[name])
    labels = run(algorithm.steps(cloud, values)).labels
    return picture_svg(cloud.xy, labels, 480, 180)
