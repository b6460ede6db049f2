"""The k-d tree's searches against comparing every pair, on data that is awkward for a tree."""

import numpy as np
import pytest

from clustering.compiled.jit import kernel
from clustering.distances.kd_tree import HIGH, LEAF_SIZE, LOW, PARALLEL_SIZE, build_tree
from clustering.distances.neighbourhoods import count_neighbours, neighbourhoods
from clustering.distances.unclaimed import all_unclaimed, claim, sort_by_row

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


@kernel
def claim_by_row(tree, unclaimed, points, core, eps):
    claimed = unclaimed.claimed[: claim(tree, unclaimed, points, core, eps)]
    sort_by_row(tree, claimed, unclaimed.counter)
    return claimed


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
    tree = build_tree(columns, p)
    sizes = neighbourhoods(columns, eps, p).sum(axis=1)[tree.rows]
    assert np.array_equal(count_neighbours(tree, eps), sizes)
    for enough in (1, 5, int(np.median(sizes)), 3001):
        assert np.array_equal(count_neighbours(tree, eps, enough) >= enough, sizes >= enough)


@every_shape
@every_eps
def test_each_claim_takes_the_core_points_neighbours_that_are_left(shape, eps):
    columns = columns_of(shape, 3000)
    tree, near = build_tree(columns), neighbourhoods(columns, eps)
    core = np.arange(3000) % 5 > 0
    neighbouring = np.arange(3000, dtype=np.uint32).reshape(-1, 30)
    for searches in (tree.points[:600, None], np.sort(tree.points.reshape(-1, 500)), neighbouring):
        unclaimed, left = all_unclaimed(tree), np.ones(3000, bool)
        for points in searches:
            reached = near[tree.rows[points[core[points]]]].any(axis=0)
            claimed = claim_by_row(tree, unclaimed, points, core, eps)
            assert np.array_equal(tree.rows[claimed], np.flatnonzero(reached & left))
            left &= ~reached
