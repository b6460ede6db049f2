"""A mixture of Gaussians, fitted by expectation and maximisation (EM)."""

from collections.abc import Generator
from dataclasses import dataclass

from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.gaussian_mixture.fitting import Fitter
from clustering.algorithms.gaussian_mixture.kernels import Mixture, leaders
from clustering.algorithms.kmeans.starts import check_start, choose_centers
from clustering.arrays import Floats, Integers
from clustering.distances.centers import check_k
from clustering.pauses import pause
from clustering.steps import run

COVARIANCES = ("full", "diagonal", "spherical")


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
    labels: Integers  # a component that is no point's likeliest does not appear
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

    centers = run(choose_centers(columns, k, start, rng), lambda _: pause())
    return (yield from em(Fitter(columns, form), centers, variance, max_iter, least_gain))


def em(
    fitter: Fitter, centers: Floats, variance: float, max_iter: int, least_gain: float
) -> Generator[MixtureStep, None, MixtureResult]:
    """One run from these means."""
    mixture = fitter.round_components(centers, variance)  # step: started
    log_likelihood = fitter.log_likelihood(mixture)
    yield Started(*mixture.arrays(), log_likelihood)

    for iteration in range(1, max_iter + 1):  # step: unconverged
        expectation = fitter.expect(mixture)  # step: expected
        yield Expected(*mixture.arrays(), iteration, log_likelihood)

        mixture = fitter.maximize(mixture, expectation)  # step: maximized
        log_likelihood = fitter.log_likelihood(mixture)
        gain = log_likelihood - expectation.log_likelihood
        yield Maximized(*mixture.arrays(), iteration, log_likelihood, gain)
        if converged := abs(gain) < least_gain:  # step: converged
            break

    posteriors = mixture.posteriors_of(fitter.columns.T)
    labels = leaders(posteriors, fitter.tie_margin).first  # step: converged unconverged
    return MixtureResult(*mixture.arrays(), labels, posteriors, log_likelihood, iteration, converged)
