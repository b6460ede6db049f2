"""The choice of data, and a sample's size, noise and seed."""

from typing import Any

import streamlit as st

from clustering.data.samples import SHAPES
from clustering.data.tables import TABLES
from clustering.declaration.algorithm import DataUse
from clustering.source import DRAWINGS, SHAPE_PARAMETERS, UPLOAD
from clustering.ui.session import say, visitor
from clustering.ui.toolbar.binding import bound


def choose_data(page: DataUse) -> None:
    own, values = visitor().own_data, visitor().data_values(page)
    titles = {UPLOAD: f"↑ {own[UPLOAD].name}"} if UPLOAD in own else {}
    titles |= {
        name: f"{say('page.drawing')} {name.removeprefix(DRAWINGS[0])}".strip() for name in visitor().drawings
    }
    titles |= {name: say(f"samples.{name}") for name in (*SHAPES, *TABLES)}
    st.selectbox(
        say("page.data"),
        titles,
        format_func=titles.__getitem__,
        label_visibility="collapsed",
        width=205,
        **bound(
            f"sample_{hash(titles.get(UPLOAD))}",
            values["sample"],
            lambda name: visitor().choose_data(page, sample=name),
        ),
    )
    if values["sample"] not in SHAPES:
        return

    def shaping(name: str) -> dict[str, Any]:
        return bound(name, values[name], lambda new: visitor().choose_data(page, **{name: new}))

    size, noise, seed = SHAPE_PARAMETERS
    with st.popover(say("page.shape"), key="shape"):
        st.number_input(say("page.size"), int(size.least), int(size.most), step=100, **shaping(size.name))
        st.slider(say("page.noise"), float(noise.least), float(noise.most), **shaping(noise.name))
        st.number_input(say("page.seed"), int(seed.least), int(seed.most), **shaping(seed.name))
