"""The row above the player: choosing data, bringing it in, and taking the result away."""

import streamlit as st

from clustering.catalog import ALGORITHMS
from clustering.catalog.algorithm import Algorithm
from clustering.ui.session import say
from clustering.ui.toolbar.columns import choose_columns, choose_scaling
from clustering.ui.toolbar.downloads import offer_downloads
from clustering.ui.toolbar.files import bring_files, offer_preview
from clustering.ui.toolbar.samples import choose_data


def show_toolbar(algorithm: Algorithm) -> None:
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say(f"{algorithm.name}.title"), anchor=False, width="content")
        choose_data(algorithm)
        offer_preview(algorithm)
        choose_columns(algorithm)
        choose_scaling(algorithm)
        bring_files(algorithm)
        if algorithm.name in ALGORITHMS:
            offer_downloads(algorithm)
