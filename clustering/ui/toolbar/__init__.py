"""The row above the player: choosing data, bringing it in, and taking the result away."""

import streamlit as st

from clustering.catalog import ALGORITHMS
from clustering.declaration.algorithm import DataUse
from clustering.ui.session import say
from clustering.ui.toolbar.columns import choose_columns, choose_scaling
from clustering.ui.toolbar.downloads import offer_downloads
from clustering.ui.toolbar.files import bring_files, read_arrived_table
from clustering.ui.toolbar.preview import offer_preview
from clustering.ui.toolbar.samples import choose_data


def show_toolbar(page: DataUse) -> None:
    read_arrived_table(page)
    with st.container(key="toolbar", horizontal=True, vertical_alignment="center"):
        st.title(say(f"{page.name}.title"), anchor=False, width="content")
        choose_data(page)
        offer_preview(page)
        choose_columns(page)
        choose_scaling(page)
        bring_files(page)
        if page.name in ALGORITHMS:
            offer_downloads(ALGORITHMS[page.name])
