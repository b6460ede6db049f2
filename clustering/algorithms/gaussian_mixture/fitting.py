"""The start, the E step and the M step, with the floors that keep a thin component finite."""

import numpy as np

from clustering import checks
from clustering.algorithms.gaussian_mixture.kernels import Expectation, Mixture, expect
from clustering.arrays import Floats
from clustering.distances.centers import cost_of, nearest_center
from clustering.distances.rounding import COORDINATE_ERROR
from clustering.pauses import SCALAR_WORK, pause, pieces

LEAST_VARIANCE = 1e-9  # in any direction, relative to the square of the columns' spreads
FLATTEST = 1e-12  # relative to a component's own variances: any flatter, and rounding decides its shape
LONGEST_JUMP = 100  # in standard deviations: sums about a mean that moves further have lost too many digits


class Fitter:
    def __init__(self, columns: Floats, form: str) -> None:
        self.columns, self._form = columns, form
        self._spreads, self.tie_margin = _spreads_and_tie_margin(columns)
        self._latest: tuple[Mixture, Expectation] | None = None

    def round_components(self, centers: Floats, variance: float) -> Mixture:
        columns, (k, d) = self.columns, centers.shape
        variance = variance or cost_of(columns, centers, nearest_center(columns, centers)).sse / columns.size
        covariance = max(variance, LEAST_VARIANCE * self._spreads.min() ** 2) * np.eye(d)
        return Mixture(np.full(k, 1 / k), np.ascontiguousarray(centers), np.tile(covariance, (k, 1, 1)))

    def expect(self, mixture: Mixture) -> Expectation:
        """One pass gives both the posteriors' sums and the log-likelihood, so the latest is kept."""
        if self._latest is None or self._latest[0] is not mixture:
            self._latest = mixture, expect(self.columns, mixture, mixture.centers, self._form == "full")
        return self._latest[1]

    def log_likelihood(self, mixture: Mixture) -> float:
        return self.expect(mixture).log_likelihood

    def maximize(self, old: Mixture, expectation: Expectation) -> Mixture:
        """A component with no share of any point gets weight 0, and stays as it was."""
        jumps, scatters = _mean_and_covariance(expectation)
        centers = old.centers + jumps
        if (jumps**2 > LONGEST_JUMP**2 * scatters.diagonal(axis1=1, axis2=2)).any():
            jumps, scatters = _mean_and_covariance(expect(self.columns, old, centers, self._form == "full"))
            centers += jumps

        covariances = np.empty_like(scatters)
        for start, end in pieces(len(scatters), SCALAR_WORK * len(self.columns) ** 3):
            covariances[start:end] = _constrained(scatters[start:end], self._form, self._spreads)
        empty = expectation.masses == 0
        covariances[empty] = old.covariances[empty]
        return Mixture(expectation.masses / self.columns.shape[1], centers, covariances)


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
