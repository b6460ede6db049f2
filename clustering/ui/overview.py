"""Every algorithm on the current data, at a glance."""

import numpy as np
import streamlit as st

from clustering.arrays import Integers
from clustering.catalog import ALGORITHMS
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.selection import Needs
from clustering.declaration.algorithm import Algorithm, DataUse
from clustering.distances.centers import check_k
from clustering.errors import InputError
from clustering.parameters import Number, Values, spell
from clustering.server.tasks import compute
from clustering.source import Source
from clustering.steps import run
from clustering.ui.links import chosen_data_link, data_link, follow_data_link
from clustering.ui.page import page_of, show_problem
from clustering.ui.parts import with_status
from clustering.ui.picture import picture_svg
from clustering.ui.preparing import cloud_problem
from clustering.ui.runs import with_pauses
from clustering.ui.session import language, read_address, say, visitor, write_address
from clustering.ui.toolbar import show_toolbar
from clustering.ui.toolbar.binding import bound

OVERVIEW = DataUse(name="overview", opens_on={"sample": "smiley"})
K = Number("k", default=4, least=1, most=15)
MOST_ROWS = 2000
TILES_IN_A_ROW = 4


def show_overview() -> None:
    if (query := read_address(OVERVIEW.name)) is not None:
        follow_data_link(visitor(), OVERVIEW, query)
        visitor().choose_on_page(OVERVIEW.name, [K], query)
    show_toolbar(OVERVIEW)
    _show_tiles()


@st.fragment
@with_status
def _show_tiles() -> None:
    def choose_k(k: int) -> None:
        visitor().choose_on_page(OVERVIEW.name, [K], {K.name: str(k)})

    k, link = visitor().page_values(OVERVIEW.name, [K])[K.name], data_link(visitor(), OVERVIEW)
    write_address({K.name: str(k)} | chosen_data_link(visitor(), OVERVIEW))
    show_problem()

    rows = range(len(ALGORITHMS) // TILES_IN_A_ROW + 1)
    with st.container(key="overview", gap="xsmall"):
        first, *cells = [cell for _ in rows for cell in st.columns(TILES_IN_A_ROW, border=True, gap="xsmall")]
    first.slider(say("overview.k"), int(K.least), int(K.most), **bound("k", k, choose_k))
    is_large = len(visitor().source(OVERVIEW).table) > MOST_ROWS
    first.caption(say("overview.sampled", count=MOST_ROWS) if is_large else say("overview.help"))
    for cell, algorithm in zip(cells, ALGORITHMS.values(), strict=False):
        with cell:
            _show_tile(algorithm, k, link)


def _show_tile(algorithm: Algorithm, k: int, link: dict[str, str]) -> None:
    chosen = {each.name: k for each in algorithm.parameters if each.name == K.name}
    source, settings = visitor().source(OVERVIEW), tuple(chosen.values())

    def draw() -> tuple[str | None, int]:
        cloud = source.cloud(algorithm.needs)
        return cloud.remember(f"{algorithm.name}_tile", settings, lambda: _draw(algorithm, source, chosen))

    try:
        if problem := cloud_problem(source, algorithm.needs):
            raise problem
        picture, count = compute(draw, key=("tile", algorithm.name, id(source), settings))
        words = say("overview.found", count=count)
    except InputError as error:
        picture, words = None, error.message(language())
    title = f"**{say(f'{algorithm.name}.title')}**" + (f" · {words}" if picture else "")
    query = {name: spell(value) for name, value in chosen.items()} | link
    st.page_link(page_of(algorithm), label=title, query_params=query)
    if picture:
        st.image(picture, width="stretch")
    else:
        st.text(words)


def _draw(algorithm: Algorithm, source: Source, chosen: Values) -> tuple[str | None, int]:
    """A picture, if any row has numbers to draw; and the number of clusters."""
    cloud, drawn = source.cloud(algorithm.needs), source.cloud(Needs.NUMBERS)
    if len(cloud) > MOST_ROWS:
        cloud = cloud.sample(MOST_ROWS)
    labels = _labels(algorithm, cloud, algorithm.complete(cloud, chosen))
    is_drawn = np.isin(cloud.rows, drawn.rows)
    xy = drawn.xy[np.searchsorted(drawn.rows, cloud.rows[is_drawn])]
    picture = picture_svg(xy, labels[is_drawn], 300, 150) if len(xy) else None
    return picture, len(np.unique(labels[labels >= 0]))


def _labels(algorithm: Algorithm, cloud: Cloud, values: Values) -> Integers:
    """A tree is grown once, and only cut again for another k."""
    steps = with_pauses(algorithm.steps(cloud, values))
    if recut := algorithm.objective and algorithm.objective.recut:
        tree = cloud.remember(f"{algorithm.name}_tree", None, lambda: run(steps))
        result = recut(tree, check_k(as_columns(cloud.points), values[K.name]))
    else:
        result = run(steps)
    labels: Integers = result.labels
    return labels
