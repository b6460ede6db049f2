"""AGNES: every point starts as a cluster, and the closest two merge until one is left."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering import checks
from clustering.algorithms.agnes.kernels import CentroidTreeClusters, centroid_tree_clusters
from clustering.algorithms.agnes.merge_tree import MergeTree, empty_tree
from clustering.algorithms.agnes.single_linkage import SpanningTreeClusters, spanning_tree_clusters
from clustering.algorithms.hierarchy.merges import HEIGHT, NONE, Hierarchy, cut
from clustering.arrays import Floats, Integers
from clustering.compiled.jit import generator_kernel, inlined
from clustering.distances.centers import check_k
from clustering.distances.metric import Metric, as_space
from clustering.distances.rounding import rounding_slack, tie_limit
from clustering.distances.space import Space
from clustering.errors import InputError

LINKAGES = ("average", "single", "complete", "ward")

type Clusters = SpanningTreeClusters | CentroidTreeClusters


@dataclass(frozen=True, slots=True)
class Merged:
    """One merge, or several folded together."""

    merges: Floats  # the new rows of the linkage matrix
    link: tuple[int, int] | None  # the two points that the last one measured, in single or complete linkage
    clusters: int  # left


@inlined
def merge_closest(clusters: Clusters, tree: MergeTree, until: int = 1) -> None:
    """The book's loop. It is compiled, and can be stopped at any number of clusters and called again."""
    while tree.clusters_left() > until:
        pair = clusters.closest_pair()  # step: closest merged_pair merged_many
        clusters.merge(pair)  # step: merged*
        clusters.update_distances(pair)  # step: merged*
        tree.add_merge(pair)  # step: merged*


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
    stops = _stops(count, checks.whole_number("max_steps", max_steps))

    slack = rounding_slack(space)
    clusters, tree = _single_points(space, linkage, slack), empty_tree(count)  # step: ready
    merges, start = tree.merges, 0
    # A compiled generator does not keep its arguments alive, so each of them needs its name here.
    for left, one, other in merge_in_steps(clusters, tree, stops):
        yield Merged(merges[start : count - left].copy(), None if one == NONE else (one, other), left)
        start = count - left

    too_high = np.count_nonzero(merges[:, HEIGHT] > tie_limit(highest, slack))
    return cut(merges, fewest + int(too_high))  # step: hierarchy.cut*


@generator_kernel
def merge_in_steps(clusters: Clusters, tree: MergeTree, stops: Integers) -> Iterator[tuple[int, int, int]]:
    """Run the loop to each stop in turn. Yields the number of clusters left, and the last merge's link."""
    for left in stops:
        merge_closest(clusters, tree, left)
        yield left, tree.last_link[0], tree.last_link[1]


def _single_points(space: Space, linkage: str, slack: float) -> Clusters:
    if linkage == "single":
        return spanning_tree_clusters(space)
    return centroid_tree_clusters(space, linkage, slack)


def _stops(count: int, max_steps: int) -> Integers:
    """The clusters left after each step. The last merges shape the result, so they get half the steps."""
    if count - 1 <= max_steps:
        return np.arange(count - 1, 0, -1)
    alone = max_steps // 2
    folded, steps = count - 1 - alone, max_steps - alone
    return np.append(count - np.arange(1, steps + 1) * folded // steps, np.arange(alone, 0, -1))
