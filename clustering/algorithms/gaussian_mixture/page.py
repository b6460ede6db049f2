"""The Gaussian mixture."""

import numpy as np

from clustering.algorithms.gaussian_mixture.algorithm import COVARIANCES, MixtureResult, em, gaussian_mixture
from clustering.algorithms.gaussian_mixture.bic import bic
from clustering.algorithms.gaussian_mixture.explain import explain_posteriors
from clustering.algorithms.gaussian_mixture.view import MOST_COVARIANCES, MixtureView
from clustering.algorithms.kmeans.page import INIT, MERGED, use_a_random_start, with_placed_centers
from clustering.checks import LARGEST_VALUE
from clustering.data.limits import MAX_ROWS
from clustering.declaration.algorithm import SEED, Algorithm, Objective
from clustering.parameters import MOST_PICKS, Choice, Number, Values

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
    view=MixtureView.scene,
    code=lambda values: [em, gaussian_mixture],
    explain=explain_posteriors,
    explaining_memory=lambda job: 24 * job.values["k"] * job.width**2,
    best_start=MERGED,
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
