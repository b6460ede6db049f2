"""The Gaussian mixture beside scikit-learn: the same start, the same rounds, and every step produced."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from benchmarks.inputs import overlapping_blobs
from benchmarks.timing import best_time, print_table
from clustering.algorithms.gaussian_mixture.algorithm import gaussian_mixture
from clustering.steps import run

ROUNDS = 20
VARIANCE = 100.0
PEER_FORMS = {
    "full": ("full", np.eye(2)),
    "diagonal": ("diag", np.ones(2)),
    "spherical": ("spherical", np.ones(())),
}
CASES = [
    (1_000, 5, "full"),
    (100_000, 3, "full"),
    (100_000, 15, "full"),
    (100_000, 5, "diagonal"),
    (100_000, 5, "spherical"),
    (1_000_000, 5, "full"),
]


def beside_scikit_learn(n: int, k: int, covariance: str) -> list[str]:
    points = overlapping_blobs(n)
    start = points[:k]
    ours, result = best_time(
        lambda: run(
            gaussian_mixture(
                points, k, init=start, covariance=covariance, variance=VARIANCE, max_iter=ROUNDS, tol=0
            )
        )
    )
    form, identity = PEER_FORMS[covariance]
    model = GaussianMixture(
        k,
        covariance_type=form,
        weights_init=np.full(k, 1 / k),
        means_init=start,
        precisions_init=np.array([identity / VARIANCE] * k),
        init_params="random_from_data",  # the cheapest, as the given start replaces it
        reg_covar=0,
        max_iter=ROUNDS,
        tol=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        peer, labels = best_time(lambda: model.fit_predict(points), 1 if n > 100_000 else 3)
    if not np.array_equal(labels, result.labels) or not np.allclose(model.means_, result.centers):
        raise SystemExit(f"The result differs from scikit-learn's at n={n}, k={k}, {covariance}.")
    return [
        f"{n:,}",
        str(k),
        covariance,
        f"{ours * 1000:,.1f} ms",
        f"{peer * 1000:,.1f} ms",
        f"{peer / ours:.1f}×",
    ]


def main() -> None:
    print_table(
        f"Gaussian mixture, {ROUNDS} rounds from the same start, with equal labels",
        ["Points", "k", "Covariance", "Ours", "scikit-learn", "Speed-up"],
        (beside_scikit_learn(*case) for case in CASES),
    )
