"""Every algorithm on the current data, at a glance."""

import numpy as np
import streamlit as st

from clustering.algorithms.steps import run
from clustering.catalog import ALGORITHMS
from clustering.catalog.algorithm import Algorithm, DataUse
from clustering.data.selection import Needs
from clustering.errors import InputError
from clustering.job import make_job
from clustering.parameters import Number, spell
from clustering.ui.links import data_link, follow_data_link
from clustering.ui.page import page_of
from clustering.ui.picture import picture_svg
from clustering.ui.session import language, read_address, say, visitor, write_address
from clustering.ui.toolbar import show_toolbar
from clustering.ui.toolbar.binding import bound

OVERVIEW = DataUse(name="overview", opens_on={"sample": "smiley"})
K = Number("k", default=4, least=1, most=15)
MOST_ROWS = 2000
TILES_IN_A_ROW = 4


def show_overview() -> None:
    settings = visitor().settings.setdefault(OVERVIEW.name, {})
    if query := read_address(OVERVIEW.name):
        follow_data_link(visitor(), OVERVIEW, query)
        settings |= visitor().parse([K], query)
    k = settings.get("k", K.default)
    write_address({"k": str(k)} | data_link(visitor(), OVERVIEW))
    show_toolbar(OVERVIEW)
    for problem in visitor().problems[:1]:
        st.container(key="problem").text(problem.message(language()))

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
    source = visitor().source(OVERVIEW)
    chosen = {each.name: k for each in algorithm.parameters if each.name == K.name}
    job, picture = make_job(algorithm, source, chosen), None
    try:
        if job.problem:
            raise job.problem
        cloud, drawn = job.cloud, source.cloud(Needs.NUMBERS)
        if len(cloud) > MOST_ROWS:
            cloud = cloud.sample(MOST_ROWS)
        labels = run(algorithm.steps(cloud, algorithm.complete(cloud, chosen))).labels
        _, in_cloud, in_drawn = np.intersect1d(cloud.rows, drawn.rows, return_indices=True)
        picture = picture_svg(drawn.xy[in_drawn], labels[in_cloud], 300, 150) if len(in_drawn) else None
        words = say("overview.found", count=len(np.unique(labels[labels >= 0])))
    except InputError as problem:
        words = problem.message(language())

    title = f"**{say(f'{algorithm.name}.title')}**" + (f" · {words}" if picture else "")
    query = {name: spell(value) for name, value in chosen.items()} | data_link(visitor(), OVERVIEW)
    st.page_link(page_of(algorithm), label=title, query_params=query)
    if picture:
        st.image(picture, width="stretch")
    else:
        st.text(words)
