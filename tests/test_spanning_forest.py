from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import DisjointSet
from scipy.spatial.distance import cdist

from clustering.distances.metric import as_space
from clustering.distances.spanning_forest import minimum_spanning_tree

RANDOM = np.random.default_rng(0)
GRID = RANDOM.permutation(np.argwhere(RANDOM.random((25, 25)) < 0.4))


def mutual_reachability(points, min_pts, metric):
    apart = cdist(points, points, metric)
    core = np.sort(apart)[:, min_pts - 1]
    return core, np.maximum(apart, np.maximum.outer(core, core))


def kruskal(weights):
    joined = DisjointSet(range(len(weights)))
    pairs = sorted(combinations(range(len(weights)), 2), key=weights.__getitem__)
    return [list(pair) for pair in pairs if joined.merge(*pair)]


@pytest.mark.parametrize("min_pts", [1, 5, 80])
@pytest.mark.parametrize("columns", [2, 6])
def test_the_tree_is_kruskals(min_pts, columns):
    points = RANDOM.normal(size=(300, columns))
    core, weights = mutual_reachability(points, min_pts, "euclidean")
    edges = minimum_spanning_tree(as_space(points, "euclidean"), core)
    assert edges.ends.tolist() == kruskal(weights)
    np.testing.assert_allclose(edges.weights, weights[*edges.ends.T])


@pytest.mark.parametrize("min_pts", [1, 6])
@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.1, 0.7), (0.1, 1.7e9)])
def test_ties_go_to_the_lowest_pair_of_rows_in_any_unit(min_pts, unit, shift):
    points = GRID * unit + shift
    core, _ = mutual_reachability(points, min_pts, "cityblock")
    edges = minimum_spanning_tree(as_space(points, "manhattan"), core)
    assert edges.ends.tolist() == kruskal(mutual_reachability(GRID, min_pts, "cityblock")[1])


def test_copies_hang_from_their_first_row_at_their_core_distance():
    points = [[5, 0], [0, 0], [5, 0], [1, 0], [5, 0]]
    core, _ = mutual_reachability(points, 4, "euclidean")
    edges = minimum_spanning_tree(as_space(points, "euclidean"), core)
    assert edges.ends.tolist() == [[0, 2], [0, 3], [0, 4], [0, 1]]
    assert edges.weights.tolist() == [4, 4, 4, 5]


def test_one_point_has_no_edge():
    assert minimum_spanning_tree(as_space([[1, 2]], "euclidean")).ends.shape == (0, 2)
