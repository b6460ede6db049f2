"""The home page: what this is, and where to begin."""

from functools import cache

import numpy as np
import streamlit as st

from clustering.algorithms.steps import run
from clustering.catalog import ALGORITHMS
from clustering.catalog.algorithm import Algorithm
from clustering.ui.page import page_of
from clustering.ui.session import say, write_address
from clustering.ui.visitor import Visitor
from clustering.views.colors import COLOR_COUNT, PALETTES
from clustering.views.panels import CHART_GREY


def show_home() -> None:
    write_address()
    with st.container(key="home"):
        st.title(say("home.name"), anchor=False)
        st.write(say("home.pitch"))
        for column, name in zip(st.columns(2, border=True), ("kmeans", "dbscan"), strict=True):
            with column:
                _show_card(ALGORITHMS[name])
        for column, topic in zip(st.columns(3), ("data", "tune", "play"), strict=True):
            column.markdown(f"**{say(f'home.{topic}_title')}**  \n{say(f'home.{topic}')}")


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
    low, high = cloud.box
    places = (cloud.points - (low + high) / 2) * [200, -200] / (high - low)[1]
    colors = np.where(labels < 0, CHART_GREY, np.array(PALETTES["light"])[labels % COLOR_COUNT])
    dots = "".join(
        f'<circle cx="{x:.1f}" cy="{y:.1f}" r="2.4" fill="{color}"/>'
        for (x, y), color in zip(places, colors, strict=True)
    )
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="-240 -105 480 210">{dots}</svg>'
