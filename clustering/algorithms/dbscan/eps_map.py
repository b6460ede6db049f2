"""What DBSCAN finds over a grid of eps and MinPts, for far less work than a run in every cell."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import ArrayLike

from clustering import checks
from clustering.algorithms.dbscan.algorithm import dbscan
from clustering.arrays import Floats, Integers, Mask
from clustering.distances.metric import Metric, as_space
from clustering.distances.neighbours import NeighbourIndex, TreeIndex
from clustering.distances.rounding import COORDINATE_ERROR
from clustering.distances.spanning_forest import grow_forest
from clustering.pauses import pause
from clustering.steps import NO_CLUSTER, run

STABLE_BLOCK = (3, 3)  # values of MinPts, values of eps
MOST_NOISE = 0.5
BATCH = 50_000  # points whose k-distances are held at once, as a level takes an eighth of the room


@dataclass(frozen=True, slots=True)
class MapRow:
    """One MinPts. The arrays have a value for each eps, in the order given."""

    min_pts: int
    counts: Integers  # of clusters
    noise: Floats  # a share of the points, from 0 to 1


def eps_map(
    points: ArrayLike,
    eps_values: Iterable[float],
    min_pts_values: Iterable[int],
    *,
    metric: Metric = "euclidean",
) -> Iterator[MapRow]:
    """For each MinPts in turn, the number of clusters and the share of noise that `dbscan` gives at each eps.

    One spanning forest serves a whole row: at any eps, the clusters are the core points less the joins.
    Cost, with few columns and whatever the eps: about O(n · the largest MinPts) time once, then O(n) memory
    and about O(n log² n) time for each row.
    """
    space = as_space(points, metric)
    eps_values = [checks.positive("eps", eps) for eps in eps_values]
    min_pts_values = [checks.whole_number("min_pts", min_pts) for min_pts in min_pts_values]
    index = TreeIndex(space)
    count = len(index.rows)
    # DBSCAN's allowance for rounding varies by point, so in the last bits of eps one point may reach another
    # that does not reach it back. A value on each side of every eps shows such cells, which are run in full.
    margin = COORDINATE_ERROR * (len(space.columns) + 1)
    sides = np.outer([1 - margin, 1 + margin], [space.straight(eps) for eps in eps_values])
    radii = np.unique(sides)
    below, above = np.searchsorted(radii, sides)
    del space  # the index has its own copy of the points

    def so_far(levels: Integers) -> Integers:
        return np.bincount(levels, minlength=len(radii)).cumsum()

    core_levels = _core_levels(index, radii, sorted(set(min_pts_values)))
    for min_pts in min_pts_values:
        forest = grow_forest(index.tree, radii, core_levels[min_pts])
        cores, members = so_far(core_levels[min_pts]), so_far(forest.entries.weights)
        edges, joins = so_far(forest.edges.weights), so_far(forest.edges.weights[forest.joins])
        counts, noise = cores[below] - joins[below], count - members[below]
        changed = np.any([total[below] != total[above] for total in (cores, members, edges)], axis=0)
        for cell in np.flatnonzero(changed):
            labels = run(
                dbscan(points, eps_values[cell], min_pts, metric=metric), lambda step: pause()
            ).labels
            counts[cell], noise[cell] = labels.max() + 1, np.count_nonzero(labels == NO_CLUSTER)
        yield MapRow(min_pts, counts, noise / count)


def _core_levels(index: NeighbourIndex, radii: Floats, min_pts_values: list[int]) -> dict[int, Integers]:
    """By MinPts, the index of the first radius that makes each point core."""
    count = len(index.rows)
    levels = np.empty((len(min_pts_values), count), np.min_scalar_type(len(radii)))
    for batch in np.split(np.arange(count), range(BATCH, count, BATCH)):
        pause()
        levels[:, batch] = radii.searchsorted(index.core_distances(batch, min_pts_values))
    return dict(zip(min_pts_values, levels, strict=True))


def stable_cells(counts: ArrayLike, noise: ArrayLike) -> Mask:
    """The cells that lie in a block with one count throughout, of 2 or more, and never mostly noise.

    Both tables have a row for each MinPts and a column for each eps, in order. The block is `STABLE_BLOCK`,
    or as much of it as the map has room for.
    """
    usable = np.where(np.asarray(noise) <= MOST_NOISE, counts, 0)
    stable = np.zeros(usable.shape, np.bool_)
    if usable.size == 0:
        return stable
    height, width = np.minimum(STABLE_BLOCK, usable.shape)
    blocks = sliding_window_view(usable, (height, width))
    least, most = blocks.min(axis=(2, 3)), blocks.max(axis=(2, 3))
    for row, column in np.argwhere((least == most) & (least >= 2)):
        stable[row : row + height, column : column + width] = True
    return stable
