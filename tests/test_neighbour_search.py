"""The k-d tree's searches against comparing every pair, on data that is awkward for a tree."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from clustering.compiled.jit import in_place_kernel
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, PARALLEL_SIZE, build_tree
from clustering.distances.metric import Minkowski
from clustering.distances.neighbours import build_index
from clustering.distances.space import Space

SHAPES = {
    "uniform": lambda rng, count: rng.random((2, count)),
    "identical": lambda rng, count: np.ones((2, count)),
    "decimal grid": lambda rng, count: 1000 + rng.integers(6, size=(2, count)) / 10,
    "neighbouring floats": lambda rng, count: 1 + rng.integers(4, size=(2, count)) * 2.0**-52,
    "every scale": lambda rng, count: rng.normal(size=(2, count)) * 10 ** rng.uniform(-40, 40, count),
    "five columns": lambda rng, count: rng.random((5, count)) / 3,
}
every_shape = pytest.mark.parametrize("shape", SHAPES)
every_eps = pytest.mark.parametrize("eps", [2.0**-52, 0.1, 0.7])


def columns_of(shape, count):
    return SHAPES[shape](np.random.default_rng(0), count)


def neighbourhoods(columns, eps, p=2.0):
    index = build_index(Space(columns, p))
    return index.within(index.points, index.points, eps)


@in_place_kernel
def claim(unclaimed, points):
    return unclaimed.claim(points)


def test_the_mask_includes_the_point_and_the_rim():
    mask = neighbourhoods(np.array([[0.7, 0.8, 0.9, 1.0001, 1e15]]), 0.1)
    assert [np.flatnonzero(row).tolist() for row in mask] == [[0, 1], [0, 1, 2], [1, 2], [3], [4]]


@every_shape
def test_leaves_share_out_the_points_and_boxes_are_tight(shape):
    columns = columns_of(shape, 3 * PARALLEL_SIZE)
    tree = build_tree(columns)
    assert np.array_equal(tree.columns[:, tree.points], columns)
    assert np.array_equal(tree.rows[tree.points], np.arange(columns.shape[1]))
    leaves = np.flatnonzero(tree.size <= LEAF_SIZE)
    assert np.array_equal(tree.leaf, np.repeat(leaves, tree.size[leaves]))
    for start, size, box in zip(tree.start, tree.size, tree.boxes, strict=True):
        inside = tree.columns[:, start : start + size]
        assert np.array_equal(box[[LOW, HIGH]], [inside.min(axis=1), inside.max(axis=1)])


@every_shape
@every_eps
@pytest.mark.parametrize(("p", "count"), [(2, 3000), (1, 800), (3, 800), (np.inf, 800)])
def test_counts_agree_with_the_mask(shape, eps, p, count):
    columns = columns_of(shape, count)
    index = build_index(Space(columns, p))
    sizes = neighbourhoods(columns, eps, p).sum(axis=1)[index.rows]
    assert np.array_equal(index.counts(eps), sizes)
    for enough in (1, 5, int(np.median(sizes)), 3001):
        assert np.array_equal(index.counts(eps, enough) >= enough, sizes >= enough)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3, np.inf])
def test_distances_neighbourhoods_and_core_distances_are_scipys(p):
    points = columns_of("five columns", 300).T
    index = build_index(Minkowski(p).space(points))
    apart = cdist(points[index.rows], points[index.rows], "minkowski", p=p)
    some, everyone = np.array([7, 0, 299]), np.arange(300)
    assert index.distances(7) == pytest.approx(apart[7], rel=1e-12)
    assert np.array_equal(index.within(some, everyone, 0.2), apart[some] <= 0.2)
    nearest = np.sort(apart[some]).T
    expected = np.array([nearest[0], nearest[4], [np.inf] * 3])
    assert index.core_distances(some, [1, 5, 301]) == pytest.approx(expected, rel=1e-12)


@every_shape
@every_eps
def test_each_claim_takes_the_core_points_neighbours_that_are_left(shape, eps):
    columns = columns_of(shape, 3000)
    index, near = build_index(Space(columns)), neighbourhoods(columns, eps)
    core = np.arange(3000) % 5 > 0
    neighbouring = np.arange(3000, dtype=np.uint32).reshape(-1, 30)
    for searches in (index.points[:600, None], np.sort(index.points.reshape(-1, 500)), neighbouring):
        unclaimed, left = index.unclaimed(eps, core, in_row_order=True), np.ones(3000, bool)
        for points in searches:
            reached = near[index.rows[points[core[points]]]].any(axis=0)
            claimed = unclaimed.claimed[: claim(unclaimed, points)]
            assert np.array_equal(index.rows[claimed], np.flatnonzero(reached & left))
            left &= ~reached
