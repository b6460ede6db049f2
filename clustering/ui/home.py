"""The home page: what this is, and where to begin."""

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from clustering.catalog import ALGORITHMS, HEADLINE
from clustering.declaration.algorithm import Algorithm
from clustering.steps import NO_CLUSTER
from clustering.ui.page import page_of
from clustering.ui.picture import picture_svg
from clustering.ui.runs import Runs
from clustering.ui.session import read_address, say, write_address
from clustering.ui.visitor import Visitor

WAYS_IN = {"lessons": ":material/school:", "overview": ":material/upload:", "compare": ":material/compare:"}
PICTURE_SIZE = (480, 180)
_PICTURES: dict[str, str] = {}  # by algorithm


def show_home() -> None:
    read_address("home")
    write_address({})
    with st.container(key="home"):
        st.title(say("home.name"), anchor=False)
        st.write(say("home.pitch"))
        places = {}
        for column, algorithm in zip(st.columns(2, border=True), HEADLINE, strict=True):
            with column:
                places[algorithm.name] = _show_card(algorithm)
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall"):
            st.markdown(f"**{say('home.more')}**", width="content")
            for algorithm in (each for each in ALGORITHMS.values() if each not in HEADLINE):
                name = algorithm.name
                st.page_link(page_of(algorithm), label=say(f"{name}.title"), help=say(f"{name}.idea"))
        for column, (page, icon) in zip(st.columns(3), WAYS_IN.items(), strict=True):
            column.page_link(f"pages/{page}.py", label=f"**{say(f'home.{page}_title')}**", icon=icon)
            column.write(say(f"home.{page}"))
    # Colouring the points may have to wait for the compiler, so it comes when the page is already there.
    for name, place in places.items():
        if name not in _PICTURES:
            _PICTURES[name] = _picture(ALGORITHMS[name])
        place.image(_PICTURES[name], width="stretch")


def _show_card(algorithm: Algorithm) -> DeltaGenerator:
    """Returns the place of its picture."""
    title = say(f"{algorithm.name}.title")
    st.subheader(title, anchor=False)
    st.write(say(f"{algorithm.name}.idea"))
    place = st.empty()
    place.image(_PICTURES.get(algorithm.name) or _bare_picture(algorithm), width="stretch")
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(say("home.open", name=title), type="primary", icon=":material/play_arrow:"):
            st.switch_page(page_of(algorithm))
        st.page_link(
            page_of(algorithm),
            label=say("home.textbook"),
            icon=":material/menu_book:",
            query_params=algorithm.textbook,
        )
    return place


def _bare_picture(algorithm: Algorithm) -> str:
    xy = Visitor().source(algorithm).cloud(algorithm.needs).xy
    return picture_svg(xy, np.full(len(xy), NO_CLUSTER), *PICTURE_SIZE)


def _picture(algorithm: Algorithm) -> str:
    """The result that the algorithm's page opens on, as SVG."""
    run = Runs().run(Visitor().job(algorithm))
    if run.problem:
        raise run.problem
    return picture_svg(run.job.cloud.xy, run.scene.result.labels, *PICTURE_SIZE)
