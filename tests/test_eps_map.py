import numpy as np
import pytest
from sklearn.cluster import DBSCAN

from clustering import InputError, dbscan, run
from clustering.algorithms.dbscan import eps_map as module
from clustering.algorithms.dbscan.eps import k_distances
from clustering.algorithms.dbscan.eps_map import eps_map, stable_cells
from clustering.data.samples import make_sample, watermelon
from clustering.distances.metric import Minkowski

RANDOM = np.random.default_rng(0)
SCATTER = RANDOM.normal(size=(500, 2))
TENTHS = RANDOM.integers(0, 35, (600, 2)) / 10
TYPED = [0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 1]
PLACES = np.column_stack([RANDOM.uniform(60, 90, 300), RANDOM.uniform(-180, 180, 300)])


def assert_cells_match(points, eps_values, min_pts_values, metric="euclidean"):
    rows = list(eps_map(points, eps_values, min_pts_values, metric=metric))
    assert [row.min_pts for row in rows] == list(min_pts_values)
    for row in rows:
        runs = [run(dbscan(points, eps, row.min_pts, metric=metric)).labels for eps in eps_values]
        assert row.counts.tolist() == [labels.max() + 1 for labels in runs]
        assert row.noise.tolist() == [np.mean(labels < 0) for labels in runs]


CASES = {
    "scattered": (SCATTER, np.geomspace(0.01, 10, 25)),
    "typed decimals": (TENTHS, TYPED),
    "far from the origin": (TENTHS + 1.7e9, TYPED),
    "tiny unit": (TENTHS * 1e-30, np.multiply(TYPED, 1e-30)),
    "duplicates": (RANDOM.integers(0, 3, (900, 2)), [0.5, 1, 2**0.5, 2]),
    "one column": (TENTHS[:60, 0], TYPED),
    "five columns": (RANDOM.integers(0, 4, (300, 5)) / 10, TYPED),
    "far outlier": (np.vstack([TENTHS, [1e15, 1e15]]), [*TYPED, 1e16]),
    "one point": ([[1, 2]], [1]),
    "unordered and repeated eps": (TENTHS, [0.3, 0.1, 0.1 + 0.2, 0.1, 1e300, 1e-300]),
}


@pytest.mark.parametrize("case", CASES)
def test_every_cell_is_what_dbscan_gives(case):
    assert_cells_match(*CASES[case], [4, 1, 2, 9, 101, 10**30])


@pytest.mark.parametrize("metric", ["manhattan", "chebyshev", Minkowski(3), Minkowski(1, (2, 0.5))])
@pytest.mark.parametrize("points", [SCATTER, TENTHS + 1.7e9])
def test_other_metrics(points, metric):
    assert_cells_match(points, TYPED, [2, 5], metric)


def test_great_circle():
    assert_cells_match(PLACES, [50, 150, 250, 400, 30_000, 40_000], [2, 5], "great_circle")


def test_eps_where_a_point_reaches_one_that_does_not_reach_back():
    points = [0, 1, 2, 3]
    assert_cells_match(points, 1 - np.arange(40) * 2.0**-53, [1, 2, 3])
    assert_cells_match(points[::-1], 1 - np.arange(40) * 2.0**-53, [1, 2, 3])
    assert_cells_match(SCATTER, k_distances(SCATTER, 3)[:60], [2, 3])


def test_ordinary_cells_need_no_run_of_their_own(monkeypatch):
    monkeypatch.delattr(module, "dbscan")
    for points in (SCATTER, TENTHS, TENTHS + 1.7e9):
        assert len(list(eps_map(points, TYPED, [1, 5]))) == 2


def test_data_large_enough_for_threads():
    points = make_sample("outliers", 30_000, 0.3, 0)[["x", "y"]]
    assert_cells_match(points, np.geomspace(0.005, 20, 12), [5])


def test_scikit_learn_agrees():
    (row,) = eps_map(SCATTER, TYPED, [5])
    runs = [DBSCAN(eps=eps, min_samples=5).fit_predict(SCATTER) for eps in TYPED]
    assert row.counts.tolist() == [labels.max() + 1 for labels in runs]
    assert row.noise.tolist() == [np.mean(labels < 0) for labels in runs]


def test_watermelon():
    (row,) = eps_map(watermelon().select_dtypes(float), [0.11], [5])
    assert (row.counts[0], row.noise[0]) == (4, 2 / 30)


def test_a_shared_border_point_joins_nothing():
    (row,) = eps_map([-2, -1.5, -1, 0, 1, 1.5, 2], [1], [4])
    assert (row.counts[0], row.noise[0]) == (2, 0)


def test_an_empty_grid():
    assert list(eps_map(SCATTER, [1], [])) == []
    assert next(eps_map(SCATTER, [], [5])).counts.size == 0


@pytest.mark.parametrize(("eps", "min_pts"), [(0, 5), (np.nan, 5), (1, 0), (1, 2.5)])
def test_bad_settings_are_refused_before_the_first_row(eps, min_pts):
    with pytest.raises(InputError):
        next(eps_map(SCATTER, [1, eps], [5, min_pts]))


def test_stable_cells_hold_one_count_of_two_or_more_without_much_noise():
    counts = np.tile([7, 7, 7, 5, 5, 3, 3, 3, 3, 1, 1, 1], (4, 1))
    counts[3, 5:7] = 4
    noise = np.tile([0.9, 0.8, 0.6, *[0.1] * 9], (4, 1))
    expected = np.zeros((4, 12), bool)
    expected[:3, 5:9] = True
    assert np.array_equal(stable_cells(counts, noise), expected)
    assert np.array_equal(stable_cells(counts[:1], noise[:1]), expected[:1])
    assert stable_cells(counts[:0], noise[:0]).shape == (0, 12)


@pytest.mark.parametrize(("sample", "found"), [("moons", {2}), ("rings", {3, 2}), ("uniform", set())])
def test_stable_cells_show_the_shapes_and_their_coarser_groupings(sample, found):
    points = make_sample(sample, 500, 0.3, 0)[["x", "y"]]
    rows = list(eps_map(points, np.geomspace(0.05, 2, 40), range(3, 15)))
    counts = np.array([row.counts for row in rows])
    assert set(counts[stable_cells(counts, [row.noise for row in rows])]) == found


def test_rows_come_in_the_order_asked_and_agree_across_batches(monkeypatch):
    monkeypatch.setattr(module, "BATCH", 70)
    assert_cells_match(SCATTER, TYPED, [9, 2, 10**6, 9, 1])
