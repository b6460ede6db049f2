"""Distances by their definitions, for explaining a step. The algorithms never work out most of them."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from clustering.algorithms.agnes.view import linkage_by_definition
from clustering.algorithms.hierarchy.branches import Branches
from clustering.arrays import Floats, Integers
from clustering.distances.space import Space, distances_from


def groups_at(branches: Branches, clusters: int) -> list[Integers]:
    """The points of each cluster when this many are left, in the order of their first points."""
    return sorted((np.sort(branches.members(node)) for node in branches.clusters_at(clusters)), key=min)


def linkage_distances(space: Space, groups: Sequence[Integers], linkage: str) -> Floats:
    """Between every two groups. The diagonal is infinite, so the least entry is the next merge."""
    between = np.full((len(groups), len(groups)), np.inf)
    to_all = [np.array([distances_from(space, point) for point in group]) for group in groups]
    for (i, first), (j, second) in combinations(enumerate(groups), 2):
        between[i, j] = between[j, i] = linkage_by_definition(
            space, first, second, to_all[i][:, second], linkage
        )
    return between
