"""A mixture of Gaussians, fitted by expectation and maximisation (EM)."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.gaussian_mixture.kernels import Expectation, Mixture, expect, leaders
from clustering.algorithms.kmeans.starts import check_start, choose_centers
from clustering.arrays import Floats, Integers
from clustering.distances.centers import COORDINATE_ERROR, check_k, cost_of, nearest_center
from clustering.pauses import SCALAR_WORK, pause, pieces
from clustering.steps import run

COVARIANCES = ("full", "diagonal", "spherical")

LEAST_VARIANCE = 1e-9  # in any direction, relative to the square of the columns' spreads
FLATTEST = 1e-12  # relative to a component's own variances: any flatter, and rounding decides its shape
LONGEST_JUMP = 100  # in standard deviations: sums about a mean that moves further have lost too many digits


@dataclass(frozen=True, slots=True)
class Started(Mixture):
    """The starting components: round, and alike in size and weight."""

    log_likelihood: float


@dataclass(frozen=True, slots=True)
class Expected(Mixture):
    """E step: these components shared out the points, as `posteriors_of` tells. Rounds count from 1."""

    round: int
    log_likelihood: float


@dataclass(frozen=True, slots=True)
class Maximized(Mixture):
    """M step: every component was fitted to its shares of the points."""

    round: int
    log_likelihood: float
    gain: float


MixtureStep = Started | Expected | Maximized


@dataclass(frozen=True, slots=True)
class MixtureResult(Mixture):
    labels: Integers  # a component that is nobody's likeliest leaves a gap
    posteriors: Floats  # (n, k)
    log_likelihood: float  # summed over the points
    iterations: int
    converged: bool


def gaussian_mixture(
    points: ArrayLike,
    k: int,
    *,
    init: str | ArrayLike = "merged",
    covariance: str = "full",
    variance: float = 0.0,
    max_iter: int = 300,
    tol: float = 1e-6,
    seed: int = 0,
) -> Generator[MixtureStep, None, MixtureResult]:
    """Share each point among k Gaussians by its posteriors, refit each Gaussian to its shares, and repeat.

    `init` is a name in `STARTS`, or k means. Components start with weight 1/k and covariance
    `variance`·I. At 0, `variance` is the points' own about their nearest starting mean, which suits any unit;
    Zhou's example needs `variance=0.1`. A run stops when a round changes the log-likelihood by less than
    `tol` per point, or after `max_iter` rounds. No variance falls below `LEAST_VARIANCE`, so a component on
    a line or on one point stays finite.

    Reference: Dempster, Laird and Rubin (1977); Zhou, *Machine Learning*, section 9.4.3.
    Cost: O(n·k·d²) time a round. A step holds O(k·d²) numbers, and only the result has n·k posteriors.
    Ties: a point takes the lowest of the components whose posteriors differ only by rounding.
    """
    columns = checks.as_columns(points)
    k = check_k(columns, k)
    start = check_start(columns, k, init)
    form = checks.one_of("covariance", str(covariance), COVARIANCES)
    variance = checks.not_negative("variance", variance)
    max_iter = checks.whole_number("max_iter", max_iter)
    least_gain = checks.not_negative("tol", tol) * columns.shape[1]
    rng = checks.random_source(seed)
    spreads, tie_margin = _spreads_and_tie_margin(columns)

    centers = run(choose_centers(columns, k, start, rng), lambda _: pause())
    mixture = _round_components(columns, centers, variance, spreads)  # step: started
    expectation = expect(columns, mixture, mixture.centers, form == "full")
    yield Started(*mixture.arrays(), expectation.log_likelihood)
    for iteration in range(1, max_iter + 1):  # step: unconverged
        before = expectation.log_likelihood
        yield Expected(*mixture.arrays(), iteration, before)  # step: expected

        mixture = _maximize(columns, mixture, expectation, form, spreads)  # step: maximized
        # One pass both scores the new mixture and does the next round's E step.
        expectation = expect(columns, mixture, mixture.centers, form == "full")
        gain = expectation.log_likelihood - before
        yield Maximized(*mixture.arrays(), iteration, expectation.log_likelihood, gain)
        if converged := abs(gain) < least_gain:  # step: converged
            break

    posteriors = mixture.posteriors_of(columns.T)
    labels = leaders(posteriors, tie_margin).first  # step: converged unconverged
    return MixtureResult(
        *mixture.arrays(), labels, posteriors, expectation.log_likelihood, iteration, converged
    )


def _round_components(columns: Floats, centers: Floats, variance: float, spreads: Floats) -> Mixture:
    k, d = centers.shape
    variance = variance or cost_of(columns, centers, nearest_center(columns, centers)).sse / columns.size
    variance = max(variance, LEAST_VARIANCE * spreads.min() ** 2)
    return Mixture(np.full(k, 1 / k), np.ascontiguousarray(centers), np.tile(variance * np.eye(d), (k, 1, 1)))


def _maximize(columns: Floats, old: Mixture, expectation: Expectation, form: str, spreads: Floats) -> Mixture:
    """A component with no share of any point gets weight 0, and stays as it was."""
    jumps, scatters = _mean_and_covariance(expectation)
    centers = old.centers + jumps
    if (jumps**2 > LONGEST_JUMP**2 * scatters.diagonal(axis1=1, axis2=2)).any():
        jumps, scatters = _mean_and_covariance(expect(columns, old, centers, form == "full"))
        centers += jumps

    covariances = np.empty_like(scatters)
    for start, end in pieces(len(scatters), SCALAR_WORK * len(spreads) ** 3):
        covariances[start:end] = _constrained(scatters[start:end], form, spreads)
    empty = expectation.masses == 0
    covariances[empty] = old.covariances[empty]
    return Mixture(expectation.masses / columns.shape[1], centers, covariances)


def _mean_and_covariance(expectation: Expectation) -> tuple[Floats, Floats]:
    """Each new mean as an offset from its anchor, and the covariance about that new mean."""
    masses = np.where(expectation.masses > 0, expectation.masses, 1)[:, None]
    means = expectation.offsets / masses
    return means, expectation.products / masses[:, None] - means[:, :, None] * means[:, None]


def _constrained(scatters: Floats, form: str, spreads: Floats) -> Floats:
    """The likeliest covariances of this form that are not too thin.

    Only what is below the floor is raised. Adding to every variance would bias an ordinary fit, and could
    make the likelihood fall.
    """
    variances, floors = scatters.diagonal(axis1=1, axis2=2), LEAST_VARIANCE * spreads**2
    if form == "full":
        least_widths = np.sqrt(np.maximum(floors, FLATTEST * variances))
        # In these units the floor is 1 in every direction.
        units = least_widths[:, :, None] * least_widths[:, None]
        along, directions = np.linalg.eigh(scatters / units)
        lacking = np.maximum(1 - along, 0)
        raised: Floats = scatters + units * ((directions * lacking[:, None]) @ directions.mT)
        return raised
    if form == "spherical":
        variances, floors = variances.mean(axis=1, keepdims=True), floors.mean(keepdims=True)
    covariances: Floats = np.maximum(variances, floors)[:, None] * np.eye(len(spreads))
    return covariances


def _spreads_and_tie_margin(columns: Floats) -> tuple[Floats, float]:
    """Each column's typical distance from its median, which a far outlier cannot inflate; and the share by
    which the rounding of the coordinates may change a posterior.
    """
    spreads, rounding = np.zeros(len(columns)), 0.0
    for axis, column in enumerate(columns):
        pause()
        middle = _lower_median(column)
        gaps = np.abs(column[column != middle] - middle)
        if len(gaps):
            spreads[axis] = max(_lower_median(gaps), LEAST_VARIANCE * checks.SMALLEST_SCALE)
            rounding = max(rounding, COORDINATE_ERROR * abs(middle) / spreads[axis])
    spreads[spreads == 0] = spreads.max() or 1.0  # a constant column has no scale of its own
    return spreads, min(1e-6 + 50 * rounding, 1e-2)


def _lower_median(values: Floats) -> float:
    middle = (len(values) - 1) // 2
    return float(np.partition(values, middle)[middle])
