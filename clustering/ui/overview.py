"""Every algorithm on the current data, at a glance."""

import numpy as np
import streamlit as st

from clustering.algorithms.steps import run
from clustering.catalog import ALGORITHMS
from clustering.catalog.algorithm import Algorithm, DataUse
from clustering.data.cloud import Cloud
from clustering.data.selection import Needs
from clustering.errors import InputError
from clustering.parameters import Number, Values, spell
from clustering.ui.links import data_link, follow_data_link
from clustering.ui.page import page_of, show_problem
from clustering.ui.picture import picture_svg
from clustering.ui.session import language, read_address, say, visitor, write_address
from clustering.ui.toolbar import show_toolbar
from clustering.ui.toolbar.binding import bound

OVERVIEW = DataUse(name="overview", opens_on={"sample": "smiley"})
K = Number("k", default=4, least=1, most=15)
MOST_ROWS = 2000
TILES_IN_A_ROW = 4


def show_overview() -> None:
    settings = visitor().settings.slots.setdefault(OVERVIEW.name, {})
    if query := read_address(OVERVIEW.name):
        follow_data_link(visitor(), OVERVIEW, query)
        settings |= visitor().parse([K], query)
    k = settings.get("k", K.default)
    write_address({"k": str(k)} | data_link(visitor(), OVERVIEW))
    show_toolbar(OVERVIEW)
    show_problem()

    rows = range(len(ALGORITHMS) // TILES_IN_A_ROW + 1)
    with st.container(key="overview", gap="xsmall"):
        first, *cells = [cell for _ in rows for cell in st.columns(TILES_IN_A_ROW, border=True, gap="xsmall")]
    first.slider(
        say("overview.k"), int(K.least), int(K.most), **bound("k", k, lambda new: settings.update(k=new))
    )
    is_large = len(visitor().source(OVERVIEW).table) > MOST_ROWS
    first.caption(say("overview.sampled", count=MOST_ROWS) if is_large else say("overview.help"))
    for cell, algorithm in zip(cells, ALGORITHMS.values(), strict=False):
        with cell:
            _show_tile(algorithm, k)


def _show_tile(algorithm: Algorithm, k: int) -> None:
    chosen = {each.name: k for each in algorithm.parameters if each.name == K.name}
    try:
        cloud = visitor().source(OVERVIEW).cloud(algorithm.needs)
        picture, count = cloud.remember(
            f"{algorithm.name}_tile", tuple(chosen.values()), lambda: _draw(algorithm, cloud, chosen)
        )
        words = say("overview.found", count=count)
    except InputError as problem:
        picture, words = None, problem.message(language())

    title = f"**{say(f'{algorithm.name}.title')}**" + (f" · {words}" if picture else "")
    query = {name: spell(value) for name, value in chosen.items()} | data_link(visitor(), OVERVIEW)
    st.page_link(page_of(algorithm), label=title, query_params=query)
    if picture:
        st.image(picture, width="stretch")
    else:
        st.text(words)


def _draw(algorithm: Algorithm, cloud: Cloud, chosen: Values) -> tuple[str | None, int]:
    """A picture, if any row has numbers to draw; and the number of clusters."""
    drawn = visitor().source(OVERVIEW).cloud(Needs.NUMBERS)
    if len(cloud) > MOST_ROWS:
        cloud = cloud.sample(MOST_ROWS)
    labels = run(algorithm.steps(cloud, algorithm.complete(cloud, chosen))).labels
    is_drawn = np.isin(cloud.rows, drawn.rows)
    xy = drawn.xy[np.searchsorted(drawn.rows, cloud.rows[is_drawn])]
    return picture_svg(xy, labels[is_drawn], 300, 150) if len(xy) else None, len(
        np.unique(labels[labels >= 0])
    )
