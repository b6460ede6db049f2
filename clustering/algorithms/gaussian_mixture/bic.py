"""The Bayesian information criterion, which weighs a mixture's fit against its size."""

import math

from clustering.algorithms.gaussian_mixture.algorithm import MixtureResult


def bic(result: MixtureResult, covariance: str) -> float:
    """Free parameters × ln n − 2 × the log-likelihood (Schwarz, 1978). Lower is better."""
    k, d = result.centers.shape
    shape = {"full": d * (d + 1) // 2, "diagonal": d, "spherical": 1}[covariance]
    parameters: int = k * (d + shape) + k - 1  # the weights add up to 1, so the last is not free
    return parameters * math.log(len(result.labels)) - 2 * result.log_likelihood
