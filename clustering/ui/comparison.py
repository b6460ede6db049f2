"""The compare page: two runs on the same data, side by side."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from clustering.arrays import Integers
from clustering.catalog import ALGORITHMS, HEADLINE
from clustering.declaration.algorithm import DataUse
from clustering.job import Job
from clustering.locales import texts
from clustering.parameters import Choice
from clustering.server.tasks import compute
from clustering.timeline.agreement import disagreeing, pair_clusters, partner_colors
from clustering.timeline.colors import COLOR_COUNT
from clustering.ui.links import (
    chosen_data_link,
    colors_link,
    follow_colors_link,
    follow_data_link,
    follow_settings_link,
    settings_link,
)
from clustering.ui.live_player import already_has, apply_settings, mount
from clustering.ui.message import describe_run
from clustering.ui.parts import with_status
from clustering.ui.protocol import Agreement, Change, Compared
from clustering.ui.runs import PATIENCE_SECONDS, Run
from clustering.ui.session import language, read_address, runs, say, visitor
from clustering.ui.toolbar import show_toolbar

COMPARE = DataUse(name="compare", opens_on={"sample": "moons"})
SIDES = ("a", "b")
CHOICES = (  # the first option is the default
    Choice("a", options=tuple(dict.fromkeys([HEADLINE[0].name, *ALGORITHMS]))),
    Choice("b", options=tuple(dict.fromkeys([HEADLINE[1].name, *ALGORITHMS]))),
)
MATCHING_BYTES = 100  # for each point
_KEY = "comparison_player"


class Comparison:
    """A view of the visitor's choices for this page."""

    def __init__(self) -> None:
        visitor().settings.slots.setdefault("a.kmeans", {"k": 2})  # as many as there are moons

    @property
    def algorithms(self) -> dict[str, str]:
        return dict(visitor().page_values(COMPARE.name, CHOICES))

    def slot(self, side: str) -> str:
        """Where the visitor keeps this side's settings, apart from the algorithm's own page."""
        return f"{side}.{self.algorithms[side]}"

    def job(self, side: str) -> Job:
        return visitor().job(ALGORITHMS[self.algorithms[side]], visitor().source(COMPARE), self.slot(side))

    def choose_algorithms(self, texts: Mapping[str, str]) -> None:
        visitor().choose_on_page(COMPARE.name, CHOICES, texts)


def show_comparison() -> None:
    comparison = Comparison()
    if (query := read_address(COMPARE.name)) is not None:
        follow_data_link(visitor(), COMPARE, query)
        comparison.choose_algorithms(query)
        for side in SIDES:
            own = {name[2:]: value for name, value in query.items() if name.startswith(f"{side}.")}
            follow_settings_link(
                visitor(), ALGORITHMS[comparison.algorithms[side]], own, comparison.slot(side)
            )
            follow_colors_link(visitor(), own, side)
    show_toolbar(COMPARE)
    _show_players()


@st.fragment
@with_status
def _show_players() -> None:
    comparison, has = Comparison(), already_has(_KEY)
    first, second = (
        runs(side).run(comparison.job(side), PATIENCE_SECONDS, visitor().colors[side]) for side in SIDES
    )
    query = dict(comparison.algorithms)
    for side, run in zip(SIDES, (first, second), strict=True):
        own = settings_link(visitor(), run.job, comparison.slot(side))
        if side == "a" or not first.scene.result:  # otherwise the second takes the first one's colours
            own |= colors_link(visitor(), side)
        query |= {f"{side}.{name}": value for name, value in own.items()}

    first, second, agreement = compute(
        partial(_matched, first, second), MATCHING_BYTES * len(first.job.cloud)
    )
    panes = [describe_run(run, visitor(), has) | {"tabs": [], "canDraw": False} for run in (first, second)]
    compared: Compared = {
        "algorithms": {name: say(f"{name}.title") for name in ALGORITHMS},
        "texts": {"compare": texts("compare", language())},
        "agreement": agreement,
    }
    mount(_KEY, panes, query | chosen_data_link(visitor(), COMPARE, first.job, second.job), _apply, compared)


def _apply(changes: Mapping[str, Change]) -> None:
    comparison = Comparison()
    for side in SIDES:
        if change := changes.get(side):
            apply_settings(visitor(), comparison.job(side), change, comparison.slot(side))
            comparison.choose_algorithms({side: change["algorithm"]} if "algorithm" in change else {})


def _matched(first: Run, second: Run) -> tuple[Run, Run, Agreement | None]:
    """The runs in matching colours, and the points on which they differ, by place in each cloud."""
    if not (first.scene.result and second.scene.result):
        return first, second, None
    if second.scene.predicted is not None and first.scene.predicted is None:  # classes keep their colours
        second, first, agreement = _matched(second, first)
        return first, second, agreement and Agreement(marks=agreement["marks"][::-1], of=agreement["of"])
    # One may have left out rows that the other could use.
    _, *shared = np.intersect1d(
        first.job.cloud.rows, second.job.cloud.rows, assume_unique=True, return_indices=True
    )
    labels = [run.scene.groups[points] for run, points in zip((first, second), shared, strict=True)]
    partners = pair_clusters(labels[0], labels[1], int(second.scene.groups.max()) + 1)
    differs = disagreeing(labels[0], labels[1], partners)
    if second.scene.predicted is None:
        classes = np.arange(len(first.scene.timeline.class_names)) % COLOR_COUNT
        second = replace(second, colors=partner_colors(classes if len(classes) else first.colors, partners))
    marks: list[Integers] = [points[differs].astype(np.uint32) for points in shared]
    return first, second, Agreement(marks=marks, of=len(differs))
