"""AGNES: every point starts as a cluster, and the closest two merge until one is left."""

from collections.abc import Generator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from clustering import checks
from clustering.algorithms.agnes.kernels import CachedNeighbours
from clustering.algorithms.agnes.single_linkage import NearestPoints
from clustering.algorithms.hierarchy.merges import HEIGHT, Hierarchy, cut
from clustering.arrays import Floats
from clustering.distances.centers import check_k
from clustering.distances.metric import Metric, as_space
from clustering.distances.ties import rounding_slack, tie_limit
from clustering.errors import InputError

LINKAGES = ("average", "single", "complete", "ward")


@dataclass(frozen=True, slots=True)
class Merged:
    """One merge, or several folded together."""

    merges: Floats  # the new rows of the linkage matrix
    link: tuple[int, int] | None  # the two points that the last one measured, in single or complete linkage
    clusters: int  # left


def agnes(
    points: Any,
    k: int | None = None,
    *,
    linkage: str = "average",
    metric: Metric = "euclidean",
    height: float | None = None,
    max_steps: int = 400,
) -> Generator[Merged, None, Hierarchy]:
    """Merge the closest two clusters until one is left, then cut the tree into `k` clusters or at a `height`.

    The `linkage` says how far apart two clusters are: as their nearest two points ("single"), their farthest
    two ("complete"), the mean over all pairs ("average"), or √(2 × the SSE that merging adds) ("ward").
    Each merge is a step. Past `max_steps`, the early ones fold together.

    Reference: Kaufman and Rousseeuw (1990), chapter 5; Zhou, *Machine Learning*, section 9.6.
    Cost: with few columns, about O(n log n) time for single and Ward, and O(n²) for the others. O(n) memory,
    though complete and average linkage keep n / 32 numbers for each point, up to 640.
    Ties: the pair of clusters with the lowest first rows; in single linkage, the lowest pair of points.
    """
    space = as_space(points, metric)
    count = space.columns.shape[1]
    if (k is None) == (height is None):
        raise InputError("hierarchy.k_or_height")
    if checks.one_of("linkage", linkage, LINKAGES) == "ward" and (space.p != 2 or space.globe_radius):
        raise InputError("hierarchy.ward_needs_euclidean")
    fewest = 1 if k is None else check_k(space.columns, k)
    highest = np.inf if height is None else checks.not_negative("height", height)
    folds = _folds(count - 1, checks.whole_number("max_steps", max_steps))

    slack = rounding_slack(space)
    # step: ready
    clusters = NearestPoints(space, slack) if linkage == "single" else CachedNeighbours(space, linkage, slack)
    merges, links, made = clusters.merges, clusters.links, 0
    for start, end in pairwise(folds):
        while made < end:
            made = clusters.merge_more(made)
        yield Merged(merges[start:end].copy(), links[end - 1], count - end)

    too_high = np.count_nonzero(merges[:, HEIGHT] > tie_limit(highest, slack))
    return cut(merges, fewest + int(too_high))  # step: hierarchy.cut*


def _folds(merges: int, max_steps: int) -> list[int]:
    """Where steps start and end. The last merges shape the result, so half of the steps are theirs alone."""
    if merges <= max_steps:
        return list(range(merges + 1))
    alone = max_steps // 2
    folded, steps = merges - alone, max_steps - alone
    return [step * folded // steps for step in range(steps)] + list(range(folded, merges + 1))
