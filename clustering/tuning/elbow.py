"""Reading k off a curve. Each takes its values for k = 1, 2, 3, …, and gives None if no k stands out."""

from collections.abc import Sequence

import numpy as np

from clustering.arrays import Floats

AHEAD = 3  # the steps after an elbow that must be flat
SHARP = 2.5  # evenly spread points seldom pass 2
FLAT = 0.15  # a fall of the cost that an unlucky start can hide, so no step counts as flatter
STEEP = 0.4  # BIC's fall for each point, against log k. Tiling a square with Gaussians gains about 0.25
WIDE_GAP = 1.5


def cost_elbow(costs: Sequence[float]) -> int | None:
    """Where an SSE or another cost flattens most sharply.

    Cutting up structureless data lowers the cost as a power of k, which is a straight line on log-log axes.
    So a bend on those axes comes from the data, while on plain axes every such curve has one.
    """
    return _highest(_sharpness(_falls(np.log(_positive(costs))), FLAT), SHARP)


def bic_elbow(bics: Sequence[float], point_count: int) -> int | None:
    """The last steep, sharp fall on the way down to the `first_trough`. BIC is a logarithm already."""
    falls = _falls(np.array(bics) / point_count)
    candidates = zip(range(2, first_trough(bics) + 1), falls, _sharpness(falls), strict=False)
    return max((k for k, fall, sharpness in candidates if fall > STEEP and sharpness > SHARP), default=None)


def first_trough(bics: Sequence[float]) -> int:
    """The first k that the next few do not beat. Far beyond, components can shrink onto a few points."""
    return next(k for k, value in enumerate(bics, 1) if value <= min(bics[k - 1 : k + AHEAD]))


def widest_gap(heights: Sequence[float]) -> int | None:
    """The cut where the next merge is the most times higher than the last.

    Heights fall in steps, so their slopes say little. Without structure they shrink about as 1/√k.
    """
    levels = _positive(heights)
    levels *= np.sqrt(np.arange(1, len(levels) + 1))
    return _highest(levels[:-1] / levels[1:], WIDE_GAP)


def _falls(levels: Floats) -> Floats:
    """From k = 2 on: how steeply the curve comes down to k, against log k."""
    return -np.diff(levels) / np.diff(np.log(np.arange(1, len(levels) + 1)))


def _sharpness(falls: Floats, flattest: float = 1e-12) -> Floats:
    """How many times steeper each fall is than the steps `AHEAD` of it."""
    after = [np.abs(falls[at + 1 : at + 1 + AHEAD]).mean() for at in range(len(falls) - AHEAD)]
    ratios: Floats = falls[: len(after)] / np.maximum(after, flattest)
    return ratios


def _positive(curve: Sequence[float]) -> Floats:
    """The curve until it reaches 0. That happens when each distinct point is a cluster, and is no elbow."""
    values = np.array(curve, np.float64)
    return values[np.logical_and.accumulate(values > 0)]


def _highest(scores: Floats, least: float) -> int | None:
    return int(scores.argmax()) + 2 if scores.max(initial=0) > least else None
