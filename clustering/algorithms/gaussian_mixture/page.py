"""The Gaussian mixture."""

import numpy as np

from clustering.checks import LARGEST_VALUE
from clustering.algorithms.gaussian_mixture.algorithm import COVARIANCES
from clustering.algorithms.gaussian_mixture.algorithm import MixtureResult
from clustering.algorithms.gaussian_mixture.algorithm import gaussian_mixture
from clustering.declaration.algorithm import SEED
from clustering.declaration.algorithm import Algorithm
from clustering.declaration.algorithm import Objective
from clustering.algorithms.kmeans.page import INIT
from clustering.algorithms.kmeans.page import use_a_random_start
from clustering.algorithms.kmeans.page import with_placed_centers
from clustering.data.limits import MAX_ROWS
from clustering.parameters import MOST_PICKS, Choice, Number, Values
from clustering.algorithms.gaussian_mixture.bic import bic
from clustering.algorithms.gaussian_mixture.view import MOST_COVARIANCES
from clustering.algorithms.gaussian_mixture.view import mixture_scene

MOST_POSTERIORS = 100_000_000  # the result holds one for each row and component, at 8 bytes each


def _extra_memory(rows: int, columns: int, values: Values) -> int:
    """Two tables of posteriors; the covariances that the steps keep, and a few more to work on."""
    k: int = values["k"]
    steps: int = 2 * values["max_iter"]
    covariances = sum(min(count * k * columns**2, MOST_COVARIANCES) for count in (steps, 10))
    return 16 * rows * k + 8 * covariances + 60_000 * k


def _own_posterior(result: MixtureResult) -> dict[str, np.ndarray]:
    return {"posterior": result.posteriors[np.arange(len(result.labels)), result.labels]}


GAUSSIAN_MIXTURE = Algorithm(
    generator=gaussian_mixture,
    family="prototype",
    parameters=(
        Number("k", default=3, least=1, most=MOST_PICKS, slider=(1, 10, 1)),
        Choice("covariance", options=COVARIANCES),
        INIT,
        Number("variance", default=0.0, least=0, most=LARGEST_VALUE**2, rare=True),
        Number("max_iter", default=300, least=1, most=1000, rare=True),
        Number("tol", default=1e-6, least=0, most=1, rare=True),
        SEED,
    ),
    view=mixture_scene,
    opens_on={"sample": "stretched", "sample_seed": 1},
    most_rows=lambda values: min(MAX_ROWS, MOST_POSTERIORS // values["k"]),
    extra_memory=_extra_memory,
    arguments=with_placed_centers,
    reshuffle=use_a_random_start,
    objective=Objective("bic", lambda result, values: bic(result, values["covariance"]), effort=15),
    extra_columns=_own_posterior,
    topics=("kmeans",),
    textbook={
        "sample": "watermelon",
        "init": "0.403,0.237;0.714,0.346;0.532,0.472",
        "variance": "0.1",
        "max_iter": "50",
    },
)
