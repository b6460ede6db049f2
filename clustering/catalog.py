"""One declaration per algorithm. Navigation, controls, links and the contract tests all come from here."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.algorithms.checks import as_columns
from clustering.algorithms.dbscan import dbscan
from clustering.algorithms.kmeans import kmeans
from clustering.algorithms.starts import STARTS, extend_farthest
from clustering.parameters import MOST_PICKS, Choice, Length, Number, Parameter, Values
from clustering.views.centroids import kmeans_scene
from clustering.views.cloud import Cloud
from clustering.views.density import dbscan_scene
from clustering.views.scene import Scene

Steps = Generator[Any, None, Any]


@dataclass(frozen=True)
class Algorithm:
    """Its texts are in `locales/NAME.toml`, and its page is `pages/NAME.py`."""

    generator: Callable[..., Steps]
    family: str
    parameters: tuple[Parameter, ...]
    view: Callable[[Steps, Cloud, Values], Scene]
    sample: str  # the one that shows its idea at once
    textbook: dict[str, str]  # the link to its worked example in Zhou's Machine Learning, chapter 9
    adapt: Callable[[Cloud, Values], Values] = lambda cloud, values: values  # settings → arguments
    reshuffle: Callable[[Values], Values] | None = None  # what "new random start" changes besides the seed

    @property
    def name(self) -> str:
        return self.generator.__name__

    def scene(self, cloud: Cloud, values: Values) -> Scene:
        return self.view(self.generator(cloud.points, **self.adapt(cloud, values)), cloud, values)


def _fit_placed_centers(cloud: Cloud, values: Values) -> Values:
    """Centres placed by hand outlive a move of the k slider: use the first k, or add far-off points."""
    if isinstance(values["init"], str):
        return values
    placed = np.array(values["init"][: values["k"]])
    return {**values, "init": extend_farthest(as_columns(cloud.points), placed, values["k"])}


def _use_a_random_start(values: Values) -> Values:
    return {"init": "random"} if values["init"] == "first" or values["init"] not in STARTS else {}


SEED = Number("seed", default=0, least=0, most=999_999_999, rare=True)

KMEANS = Algorithm(
    kmeans,
    family="prototype",
    parameters=(
        Number("k", default=4, least=1, most=MOST_PICKS, slider=(1, 15)),
        Choice("init", tuple(STARTS), picks="places", counted_by="k"),
        Number("restarts", default=1, least=1, most=50, rare=True),
        Number("max_iter", default=300, least=1, most=1000, rare=True),
        Number("tol", default=0.0, least=0, most=1, rare=True),
        SEED,
    ),
    view=kmeans_scene,
    sample="blobs",
    textbook={"sample": "watermelon", "init": "0.403,0.237;0.343,0.099;0.478,0.437"},
    adapt=_fit_placed_centers,
    reshuffle=_use_a_random_start,
)

DBSCAN = Algorithm(
    dbscan,
    family="density",
    parameters=(
        Length("eps", suggest=lambda cloud, values: cloud.k_distances.suggest_eps(values["min_pts"])),
        Number("min_pts", default=5, least=1, most=5000, slider=(1, 30)),
        Choice("order", ("rows", "random"), picks="points", rare=True),
        SEED,
    ),
    view=dbscan_scene,
    sample="smiley",
    textbook={"sample": "watermelon", "eps": "0.11", "min_pts": "5", "order": "7,2,28,23"},
)

ALGORITHMS = {algorithm.name: algorithm for algorithm in (KMEANS, DBSCAN)}
