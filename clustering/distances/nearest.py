"""The parts of a nearest-neighbour search in a k-d tree, under any Minkowski distance."""

import math

from clustering.arrays import Floats, Integers
from clustering.compiled.jit import inlined, unsigned
from clustering.distances.kd_tree import Tree, box_of
from clustering.distances.minkowski import least_total, total_of
from clustering.distances.space import Space
from clustering.distances.space import distance_between as distance_between

NONE = -1


def rough_space(tree: Tree, p: float) -> Space:
    """The tree's points, under a distance that needs no powers and is never above Minkowski's for `p`."""
    return Space(tree.columns, 1.0 if p == 1 else 2.0 if p <= 2 else math.inf)


@inlined
def next_leaf(
    tree: Tree, node: int, place: Floats, p: float, radius: float, owners: Integers, searcher: int
) -> int:
    """The first leaf from `node` on whose box is within `radius` of `place`, or NONE.

    `p` is a rough space's. Nodes whose entry in `owners` is the `searcher` are passed over.
    """
    limit = total_of(radius, p)
    while node < len(tree.after):
        here = unsigned(node)
        gap = least_total((place, place), box_of(tree.boxes, here), place, p)
        if gap > limit or owners[here] == searcher:
            node = tree.after[here]
        elif tree.after[here] == node + 1:
            return node
        else:
            node += 1
    return NONE
