"""k-means."""

from collections.abc import Mapping
from functools import cache

import numpy as np

from clustering.checks import as_columns
from clustering.algorithms.kmeans.algorithm import kmeans
from clustering.algorithms.kmeans.starts import STARTS
from clustering.algorithms.kmeans.starts import extend_farthest
from clustering.declaration.algorithm import SEED
from clustering.declaration.algorithm import Algorithm
from clustering.declaration.algorithm import Objective
from clustering.declaration.algorithm import on_points
from clustering.declaration.memory import frames_memory
from clustering.declaration.memory import round_frames
from clustering.data.cloud import Cloud
from clustering.data.tables import load_sample
from clustering.arrays import Floats
from clustering.parameters import MOST_PICKS, Choice, Number, Values
from clustering.algorithms.kmeans.view import kmeans_scene

OPENING_SAMPLE = "blobs"
INIT = Choice("init", options=tuple(STARTS), picks="places", counted_by="k")


def with_placed_centers(cloud: Cloud, values: Values) -> Values:
    """Centres placed by hand outlive a move of the k slider: use the first k, or add far-off points."""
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
    view=kmeans_scene,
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
