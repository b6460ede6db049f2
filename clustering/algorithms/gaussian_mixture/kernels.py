"""A mixture of Gaussians, and the passes over the points that it takes to fit one."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial, reduce
from operator import add
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.compiled.parallel import CORES, in_parallel
from clustering.compiled.vectorised import decay, row_dot, row_sum
from clustering.errors import InputError
from clustering.pauses import SCALAR_WORK, pieces

BLOCK = 256  # points whose working arrays fit in the first-level cache
LONGEST_SPAN = 32_768  # points for one thread
SPAN_WORK = 200_000_000  # points × k·d², which shortens the spans of wide data
DENSITY_WORK = 30  # what it costs to work out and store a density, besides its distance
FACTORS_PER_LOG = 16


@dataclass(frozen=True, slots=True)
class Mixture:
    weights: Floats  # (k,)
    centers: Floats  # (k, d)
    covariances: Floats  # (k, d, d), whatever their form

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """Copies, for a step to own."""
        return self.weights.copy(), self.centers.copy(), self.covariances.copy()

    def posteriors_of(self, points: ArrayLike) -> Floats:
        """For each point, the probability that each component made it: shape (n, k)."""
        columns = checks.as_columns(points)
        if len(columns) != self.centers.shape[1]:
            raise InputError("gaussian_mixture.width", columns=self.centers.shape[1])
        densities, posteriors = _densities(self), np.empty((len(self.weights), columns.shape[1]))
        list(_by_spans(columns, self, partial(_fill_posteriors, columns, densities, posteriors)))
        return posteriors.T


class Expectation(NamedTuple):
    """All that the M step needs of the posteriors γ: each component's sums over the points."""

    log_likelihood: float
    masses: Floats  # Σ γ
    offsets: Floats  # Σ γ·(x − anchor)
    products: Floats  # Σ γ·(x − anchor)(x − anchor)ᵀ


class Leaders(NamedTuple):
    """Each point's likeliest component and its next likeliest, with their posteriors."""

    first: Integers
    second: Integers
    first_posterior: Floats
    second_posterior: Floats


class _Densities(NamedTuple):
    centers: Floats
    factors: Floats  # lower triangular, with factor · factorᵀ = covariance
    log_peaks: Floats  # log(weight × density) at the centre


def expect(columns: Floats, mixture: Mixture, anchors: Floats, cross_terms: bool) -> Expectation:
    """Posteriors are summed block by block, not stored. Without `cross_terms`, products are diagonal."""
    densities = _densities(mixture)
    k, d = anchors.shape

    def sum_span(start: int, stop: int) -> Expectation:
        sums = np.zeros(k), np.zeros((k, d)), np.zeros((k, d, d))
        return Expectation(_add_sums(columns, densities, start, stop, anchors, cross_terms, *sums), *sums)

    return reduce(
        lambda total, more: Expectation(*map(add, total, more, strict=True)),
        _by_spans(columns, mixture, sum_span),
    )


def leaders(posteriors: Floats, tie_margin: float) -> Leaders:
    """Of posteriors within a share `tie_margin` of the largest, the lowest component's comes first."""
    n = len(posteriors)
    found = Leaders(np.zeros(n, np.intp), np.zeros(n, np.intp), np.zeros(n), np.zeros(n))
    by_component = np.ascontiguousarray(posteriors.T)
    for start, end in pieces(n, SCALAR_WORK * len(by_component)):
        _fill_leaders(by_component, start, tie_margin, tuple(part[start:end] for part in found))
    return found


def _by_spans[Answer](
    columns: Floats, mixture: Mixture, work: Callable[[int, int], Answer]
) -> Iterator[Answer]:
    """`work` on each span of the points. Their length, and so the sums, do not depend on the cores."""
    count, length = columns.shape[1], min(SPAN_WORK // mixture.covariances.size + 1, LONGEST_SPAN)
    length += -length % BLOCK
    starts = range(0, count, length)
    k, d = mixture.centers.shape
    for first, end in pieces(len(starts), length * k * (d * d + DENSITY_WORK) // CORES):
        yield from in_parallel(lambda start: work(start, min(start + length, count)), starts[first:end])


def _densities(mixture: Mixture) -> _Densities:
    factors = np.asarray(np.linalg.cholesky(mixture.covariances), np.float64)
    return _Densities(mixture.centers, factors, _log_peaks(mixture.weights, factors))


@kernel
def _log_peaks(weights: Floats, factors: Floats) -> Floats:
    peaks = np.empty(len(weights))
    for component in range(len(weights)):
        log_volume = 0.0
        for axis in range(factors.shape[1]):
            log_volume += math.log(math.sqrt(2 * math.pi) * factors[component, axis, axis])
        peaks[component] = np.log(weights[component]) - log_volume  # a weight may be 0
    return peaks


@kernel
def _block_posteriors(
    columns: Floats, densities: _Densities, first: int, size: int, posteriors: Floats, whitened: Floats
) -> float:
    """Fill in the posteriors of `size` points from `first` on, and return their log-likelihood."""
    centers, factors, log_peaks = densities
    k, d = centers.shape
    tops, totals = np.empty(BLOCK), np.empty(BLOCK)
    for i in range(size):
        tops[i], totals[i] = -np.inf, 0.0

    for component in range(k):
        scores = posteriors[component]
        for i in range(size):
            scores[i] = log_peaks[component]
        for axis in range(d):  # the Mahalanobis distance, by forward substitution
            values, center, gaps = columns[axis, first:], centers[component, axis], whitened[axis]
            for i in range(size):
                gaps[i] = values[i] - center
            for earlier in range(axis):
                slope = factors[component, axis, earlier]
                if slope != 0:
                    for i in range(size):
                        gaps[i] -= slope * whitened[earlier, i]
            scale = 1 / factors[component, axis, axis]
            for i in range(size):
                gaps[i] *= scale
                scores[i] -= 0.5 * gaps[i] * gaps[i]
        for i in range(size):
            tops[i] = max(tops[i], scores[i])

    # Relative to each point's top score, the densities cannot all underflow.
    for component in range(k):
        for i in range(size):
            density = decay(posteriors[component, i] - tops[i])
            posteriors[component, i] = density
            totals[i] += density

    log_likelihood = 0.0
    for group in range(0, size, FACTORS_PER_LOG):  # a total is between 1 and k, and logarithms are slow
        product, top_sum = 1.0, 0.0
        for i in range(group, min(group + FACTORS_PER_LOG, size)):
            product *= totals[i]
            top_sum += tops[i]
        log_likelihood += top_sum + math.log(product)

    for i in range(size):
        totals[i] = 1 / totals[i]
    for component in range(k):
        for i in range(size):
            posteriors[component, i] *= totals[i]
    return log_likelihood


@kernel
def _add_sums(
    columns: Floats,
    densities: _Densities,
    start: int,
    stop: int,
    anchors: Floats,
    cross_terms: bool,
    masses: Floats,
    offsets: Floats,
    products: Floats,
) -> float:
    """Add one span of points to the sums of an `Expectation`, and return its log-likelihood."""
    k, d = anchors.shape
    posteriors, gaps, weighted = np.empty((k, BLOCK)), np.empty((d, BLOCK)), np.empty((d, BLOCK))
    log_likelihood = 0.0
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        log_likelihood += _block_posteriors(columns, densities, first, size, posteriors, gaps)
        for component in range(k):
            masses[component] += row_sum(posteriors, component, size)
            for axis in range(d):
                values, anchor = columns[axis, first:], anchors[component, axis]
                for i in range(size):
                    gap = values[i] - anchor
                    gaps[axis, i], weighted[axis, i] = gap, gap * posteriors[component, i]
                offsets[component, axis] += row_sum(weighted, axis, size)
                for other in range(0 if cross_terms else axis, axis + 1):
                    products[component, axis, other] += row_dot(weighted, axis, gaps, other, size)
                    products[component, other, axis] = products[component, axis, other]
    return log_likelihood


@kernel
def _fill_posteriors(
    columns: Floats, densities: _Densities, posteriors: Floats, start: int, stop: int
) -> None:
    block, whitened = np.empty((len(posteriors), BLOCK)), np.empty((len(columns), BLOCK))
    for first in range(start, stop, BLOCK):
        size = min(BLOCK, stop - first)
        _block_posteriors(columns, densities, first, size, block, whitened)
        for component in range(len(posteriors)):
            target = posteriors[component, first:]
            for i in range(size):
                target[i] = block[component, i]


@kernel
def _fill_leaders(posteriors: Floats, start: int, tie_margin: float, found: tuple[np.ndarray, ...]) -> None:
    """`found` has the fields of `Leaders` to fill, for the points from `start` on."""
    first, second, best, next_best = found
    k, n = len(posteriors), len(first)
    for component in range(k):
        shares = posteriors[component, start:]
        for row in range(n):
            best[row] = max(best[row], shares[row])
    for component in range(k - 1, -1, -1):
        shares = posteriors[component, start:]
        for row in range(n):
            ties = shares[row] >= best[row] * (1 - tie_margin)
            first[row] = component if ties else first[row]
    for component in range(k):
        shares = posteriors[component, start:]
        for row in range(n):
            posterior = shares[row]
            is_first = component == first[row]
            is_second = (not is_first) & (posterior > next_best[row])
            best[row] = posterior if is_first else best[row]
            second[row] = component if is_second else second[row]
            next_best[row] = posterior if is_second else next_best[row]
