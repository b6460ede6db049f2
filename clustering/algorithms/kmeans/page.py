"""k-means."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache

import numpy as np

from clustering.algorithms.kmeans.algorithm import kmeans, lloyd
from clustering.algorithms.kmeans.exercise import EXERCISE
from clustering.algorithms.kmeans.merged_start import try_once
from clustering.algorithms.kmeans.questions import where_centers_go
from clustering.algorithms.kmeans.starts import (
    STARTS,
    choose_centers,
    extend_farthest,
    farthest_first,
    genetic_search,
    plus_plus,
)
from clustering.algorithms.kmeans.view import KMeansView
from clustering.arrays import Floats
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.tables import load_sample
from clustering.declaration.algorithm import SEED, Algorithm, Objective, on_points
from clustering.declaration.memory import frames_memory, round_frames
from clustering.parameters import MOST_PICKS, Choice, Number, Values
from clustering.tabs.point.centers import explain_nearest

OPENING_SAMPLE = "blobs"
INIT = Choice("init", options=tuple(STARTS), picks="places", counted_by="k")
MERGED = {"init": "merged"}
START_CODE: dict[object, Sequence[Callable[..., object]]] = {
    "merged": [try_once],
    "k-means++": [plus_plus],
    "farthest": [choose_centers, farthest_first],
    "genetic": [genetic_search],
}


def with_placed_centers(cloud: Cloud, values: Values) -> Values:
    """Centres placed by hand are kept when the k slider moves: use the first k, or add far-off points."""
    if isinstance(values["init"], str):
        return on_points(cloud, values)
    origin, directions = cloud.plane
    placed = origin + np.array(values["init"][: values["k"]]) @ directions.T
    return on_points(
        cloud, {**values, "init": extend_farthest(as_columns(cloud.points), placed, values["k"])}
    )


def use_a_random_start(values: Values) -> Mapping[str, str]:
    return {"init": "random"} if values["init"] == "first" or not isinstance(values["init"], str) else {}


def _plain_start_on_opening_sample(cloud: Cloud) -> Values:
    """The merged start is so near the end that a first visitor would hardly see the centres move."""
    return {"init": "k-means++"} if np.array_equal(cloud.points, _opening_points()) else {}


@cache
def _opening_points() -> Floats:
    return load_sample(OPENING_SAMPLE)[["x", "y"]].to_numpy()


KMEANS = Algorithm(
    generator=kmeans,
    family="prototype",
    parameters=(
        Number("k", default=4, least=1, most=MOST_PICKS, slider=(1, 15, 1)),
        INIT,
        Number("restarts", default=1, least=1, most=50, rare=True),
        Number("max_iter", default=300, least=1, most=1000, rare=True),
        Number("tol", default=0.0, least=0, most=1, rare=True),
        SEED,
    ),
    view=KMeansView.scene,
    code=lambda values: (lloyd, kmeans, *START_CODE.get(values["init"], ())),
    explain=lambda subject: explain_nearest(subject, subject.fact, "center"),
    questions=where_centers_go,
    exercise=EXERCISE,
    best_start=MERGED,
    extra_memory=lambda rows, columns, values: frames_memory(
        round_frames(values), values["k"], rows, columns
    ),
    opens_on={"sample": OPENING_SAMPLE},
    teaching=_plain_start_on_opening_sample,
    arguments=with_placed_centers,
    can_interpret=True,
    reshuffle=use_a_random_start,
    objective=Objective("sse", lambda result, values: result.sse),
    textbook={"sample": "watermelon", "init": "0.403,0.237;0.343,0.099;0.478,0.437"},
)
