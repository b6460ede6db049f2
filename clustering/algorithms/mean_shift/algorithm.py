"""Mean shift: windows climb to the peaks of the density."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.mean_shift.bandwidth import steady_bandwidth
from clustering.algorithms.mean_shift.kernels import UNMERGED, Nodes, Windows, absorb_within
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import kernel
from clustering.distances.centers import nearest_center
from clustering.steps import run

KERNELS = ("flat", "gaussian")

MOST_CLOSE_SEEDS = 500
AT_REST = 1e-3  # of the bandwidth
GAUSSIAN_TIE = 1e-4  # windows stop just short of their peaks, so weights are compared in steps of this share
SQUARABLE = (1e-150, 1e150)  # bandwidths are clipped to these, which changes nothing on valid data


@dataclass(frozen=True, slots=True)
class Seeded:
    """A window is placed on each of these points. Windows are numbered by their place in `rows`."""

    rows: Integers
    bandwidth: float
    spacing: float  # every point is within this distance of a seed


@dataclass(frozen=True, slots=True)
class Shifted:
    """The windows that were still climbing moved to the means of their points. Rounds count from 1."""

    round: int
    windows: Integers
    places: Floats  # one for each of `windows`
    shift: float  # the largest distance moved
    climbing: int  # how many of them go on


@dataclass(frozen=True, slots=True)
class Merged:
    """Each window merged into the fullest mode within a bandwidth, which may be its own."""

    winners: Integers  # a window for each window


@dataclass(frozen=True, slots=True)
class Assigned:
    """Every point joined its nearest mode."""

    labels: Integers
    centers: Floats


MeanShiftStep = Seeded | Shifted | Merged | Assigned


@dataclass(frozen=True, slots=True)
class MeanShiftResult:
    labels: Integers
    centers: Floats  # the mode with the fullest window first
    bandwidth: float
    iterations: int
    converged: bool


def mean_shift(
    points: ArrayLike, bandwidth: float | None = None, *, kernel: str = "flat", max_iter: int = 300
) -> Generator[MeanShiftStep, None, MeanShiftResult]:
    """Move windows to the mean of the points in them until they rest on modes, and merge close modes.

    `bandwidth` is a flat window's radius, or a Gaussian one's standard deviation; None takes
    `suggest_bandwidth`. A window starts on every distinct point, or on large data on points spaced up to a
    bandwidth apart. It rests once it moves no more than `AT_REST` bandwidths. Points join their nearest mode.

    Reference: Fukunaga and Hostetler (1975); Comaniciu and Meer (2002).
    Cost: at most O(n·d) time for each window and round, and in the plane about O(√n) for a flat window.
    Ties: of equally full windows the one from the lowest row wins, and of equally near modes the lowest.
    A window includes its rim, allowing for the rounding of the coordinates.
    """
    columns = checks.as_columns(points)
    gaussian = checks.one_of("kernel", kernel, KERNELS) == "gaussian"
    bandwidth = checks.positive(
        "bandwidth", suggest_bandwidth(points, kernel) if bandwidth is None else bandwidth
    )
    max_iter = checks.whole_number("max_iter", max_iter)
    return (yield from climb_to_modes(columns, bandwidth, gaussian, max_iter))


def climb_to_modes(
    columns: Floats, bandwidth: float, gaussian: bool, max_iter: int
) -> Generator[MeanShiftStep, None, MeanShiftResult]:
    """`places` has each window's centre, and `weights` the total weight of the points in it."""
    windows, radius = Windows(columns), float(np.clip(bandwidth, *SQUARABLE))
    rows, spacing = _choose_seeds(windows, radius)  # step: seeded*
    places, weights = np.ascontiguousarray(columns.T[rows]), np.zeros(len(rows))
    yield Seeded(rows.copy(), bandwidth, spacing)

    climbing = np.arange(len(rows))
    for iteration in range(1, max_iter + 1):
        means, weights[climbing] = windows.means(places[climbing], radius, gaussian)  # step: shifted_*
        shifts = np.linalg.norm(means - places[climbing], axis=1)
        places[climbing] = means  # step: shifted_*
        moved, climbing = climbing, climbing[shifts > AT_REST * radius]
        yield Shifted(iteration, moved, means, float(shifts.max()), len(climbing))
        if len(climbing) == 0:  # step: at_rest
            break

    modes, winners = _merge_modes(places, weights, radius, gaussian)  # step: merged
    yield Merged(winners)

    labels, centers = _assign(columns, modes)  # step: assigned
    yield Assigned(labels.copy(), centers.copy())
    return MeanShiftResult(labels, centers, bandwidth, iteration, converged=len(climbing) == 0)


@kernel
def merge(nodes: Nodes, order: Integers, radius: float, winners: Integers, most: int) -> int:
    """In order, each place that is still unmerged stays, and absorbs the unmerged ones within `radius`.

    Modes come fullest first. It stops once `most` have stayed, and returns how far through `order` it got.
    """
    for turn, place in enumerate(order):  # step: merged
        if winners[place] == UNMERGED:
            if most == 0:
                return turn
            absorb_within(nodes, place, radius, winners)  # step: merged
            most -= 1
    return len(order)


def suggest_bandwidth(points: ArrayLike, kernel: str = "flat") -> float:
    """One at which the number of clusters holds steady, in trial runs on a fixed sample of the points.

    A Gaussian window smooths as much as a flat one at half the bandwidth, so it gets half.
    """
    columns = checks.as_columns(points)
    scale = 0.5 if checks.one_of("kernel", kernel, KERNELS) == "gaussian" else 1.0
    return scale * steady_bandwidth(columns, lambda sample, radius: run(mean_shift(sample, radius)).labels)


def _choose_seeds(windows: Windows, bandwidth: float) -> tuple[Integers, float]:
    """In row order, the points with no earlier seed within a spacing: the closest that leaves few seeds.

    Unlike seeds on a grid, these do not depend on the origin, and no window starts empty.
    """
    rows = np.arange(windows.size)
    for spacing, most in ((0.0, MOST_CLOSE_SEEDS), (bandwidth / 2, MOST_CLOSE_SEEDS), (bandwidth, len(rows))):
        winners = windows.winners(merge, rows, spacing, most)
        if UNMERGED not in winners:
            break
    return rows[winners == rows], spacing


def _merge_modes(places: Floats, weights: Floats, radius: float, gaussian: bool) -> tuple[Floats, Integers]:
    """The modes that stay, fullest first, and the window that each window merged into."""
    order = np.argsort(-(np.rint(np.log(weights) / GAUSSIAN_TIE) if gaussian else weights), kind="stable")
    winners = Windows(places.T).winners(merge, order, radius, len(places))
    return places[order[winners[order] == order]], winners


def _assign(columns: Floats, modes: Floats) -> tuple[Integers, Floats]:
    """Each point's nearest mode, and the modes that have points: one between others may get none."""
    nearest = nearest_center(columns, modes)
    has_points = np.bincount(nearest, minlength=len(modes)) > 0
    return (np.cumsum(has_points) - 1)[nearest], modes[has_points]
