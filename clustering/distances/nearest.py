"""The parts of a nearest-neighbour search in a k-d tree, under any Minkowski distance."""

import math

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, unsigned
from clustering.distances.kd_tree import HIGH, LOW, Tree
from clustering.distances.space import Space, power_of

NONE = -1


def rough_space(tree: Tree, p: float) -> Space:
    """The tree's points, under a distance that needs no powers and is never above Minkowski's for `p`."""
    return Space(tree.columns, 1.0 if p == 1 else 2.0 if p <= 2 else math.inf)


@inlined
def distance_between(space: Space, first: int, second: int) -> float:
    """One of the distances that `fill_distances` gives."""
    columns, p, globe_radius = space
    total = 0.0
    for axis in range(len(columns)):
        total = _with_term(total, abs(columns[axis, unsigned(first)] - columns[axis, unsigned(second)]), p)
    if p == 2:
        total = math.sqrt(total)
    elif 1 < p < math.inf and total > 0:
        powers = 0.0
        for axis in range(len(columns)):
            powers += power_of(abs(columns[axis, first] - columns[axis, second]) / total, p)
        total *= powers ** (1 / p)
    return 2 * globe_radius * math.asin(min(total / (2 * globe_radius), 1.0)) if globe_radius else total


@inlined
def next_leaf(
    tree: Tree, node: int, place: Floats, p: float, radius: float, owners: Integers, searcher: int
) -> int:
    """The first leaf from `node` on whose box is within `radius` of `place`, or NONE.

    `p` is a rough space's. Nodes whose entry in `owners` is the `searcher` are passed over.
    """
    limit = radius * radius if p == 2 else radius
    while node < len(tree.after):
        here, gap = unsigned(node), 0.0
        for axis in range(len(place)):
            outside = max(
                tree.boxes[here, LOW, axis] - place[axis], place[axis] - tree.boxes[here, HIGH, axis]
            )
            gap = _with_term(gap, max(outside, 0.0), p)
        if gap > limit or owners[here] == searcher:
            node = tree.after[here]
        elif tree.after[here] == node + 1:
            return node
        else:
            node += 1
    return NONE


@inlined
def _with_term(total: float, difference: float, p: float) -> float:
    if p == 2:
        return total + difference * difference
    return total + difference if p == 1 else max(total, difference)
