from importlib import import_module
from itertools import product

import numpy as np
import pytest
from scipy.spatial import Delaunay
from sklearn.cluster import BisectingKMeans
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

import clustering as cl
from clustering.algorithms.bisecting_kmeans.algorithm import Indivisible, Split, Tried
from clustering.algorithms.bisecting_kmeans.page import BISECTING_KMEANS
from clustering.algorithms.bisecting_kmeans.trials import LARGE_DATA
from tests.scenes import frames_saying, replay, scene_of, shapes


def blobs(size, count=5, columns=2, seed=0):
    rng = np.random.default_rng(seed)
    centers = rng.uniform(0, 30, (count, columns))
    return centers[rng.integers(count, size=size)] + rng.normal(size=(size, columns))


def sse_of(points):
    return ((points - points.mean(axis=0)) ** 2).sum()


def exhaustive(points, k):
    """Try every way of cutting every cluster in two."""
    labels = np.zeros(len(points), int)
    for new in range(1, k):
        options = []
        for cluster in range(new):
            rows = np.flatnonzero(labels == cluster)
            for sides in map(np.array, product([False, True], repeat=len(rows))):
                if sides.any() and not sides[0]:
                    after = sse_of(points[rows[sides]]) + sse_of(points[rows[~sides]])
                    options.append((sse_of(points[rows]) - after, rows[sides]))
        labels[max(options, key=lambda option: option[0])[1]] = new
    return labels


@pytest.mark.parametrize("seed", range(5))
def test_enough_trials_find_the_splits_of_an_exhaustive_search(seed):
    points = blobs(9, seed=seed)
    labels = cl.run(cl.bisecting_kmeans(points, 5, trials=30)).labels
    assert adjusted_rand_score(labels, exhaustive(points, 5)) == 1


@pytest.mark.parametrize(("size", "columns"), [(300, 1), (300, 2), (12_000, 2), (12_000, 5)])
def test_every_step_tells_the_truth(size, columns):
    points, steps = blobs(size, columns=columns), []
    result = cl.run(cl.bisecting_kmeans(points, 7), steps.append)
    labels, savings = np.zeros(size, int), {}
    for step in steps[1:]:
        members = np.flatnonzero(labels == step.cluster)
        if isinstance(step, Tried):
            staying = np.setdiff1d(members, step.rows)
            nearer = ((points[members, None] - step.centers) ** 2).sum(axis=2).argmin(axis=1)
            np.testing.assert_array_equal(members[nearer == 1], step.rows)
            assert len(staying) >= len(step.rows)
            assert step.sse == pytest.approx(sse_of(points[members]))
            assert step.sse - step.saving == pytest.approx(
                sse_of(points[staying]) + sse_of(points[step.rows])
            )
            savings[step.cluster] = step.saving
        else:
            assert savings.keys() == set(labels)
            assert step.cluster == max(savings, key=savings.get)
            assert step.saving == savings.pop(step.cluster)
            labels[step.rows] = step.new_cluster
    np.testing.assert_array_equal(labels, result.labels)
    np.testing.assert_allclose(result.centers, [points[labels == each].mean(axis=0) for each in range(7)])
    assert result.sse == pytest.approx(sum(sse_of(points[labels == each]) for each in range(7)))
    assert result.converged


def test_the_largest_saving_wins_and_not_the_largest_sse():
    cloud = np.random.default_rng(0).normal(size=(200, 2))
    pair = np.repeat([[100, -3], [100, 3]], 15, axis=0)
    assert sse_of(cloud) > sse_of(pair)
    labels = cl.run(cl.bisecting_kmeans(np.vstack([cloud, pair]), 3)).labels
    assert np.bincount(labels).tolist() == [200, 15, 15]


def test_the_defaults_seldom_cut_through_one_of_three_blobs():
    rng = np.random.default_rng(0)
    points = np.repeat([[3, 3], [-3, 3], [0, -3]], 20, axis=0) + 0.9 * rng.normal(size=(60, 2))
    for seed in range(20):
        assert np.bincount(cl.run(cl.bisecting_kmeans(points, 3, seed=seed)).labels).tolist() == [20] * 3


@pytest.mark.parametrize("size", [500, 20_000])
def test_the_sse_is_on_average_as_low_as_scikit_learns(size):
    ratios = []  # greedy splits win on some data and lose on other, so it takes many to tell
    for seed in range(30):
        points = blobs(size, count=12, seed=seed)
        with threadpool_limits(1):  # its threads spin for seconds on a busy machine
            peer = BisectingKMeans(8, random_state=seed).fit(points)
        ratios.append(cl.run(cl.bisecting_kmeans(points, 8)).sse / peer.inertia_)
    assert np.log(ratios).mean() <= 0


def test_equal_savings_go_to_the_lowest_cluster():
    for unit, shift in [(1, 0), (0.1, 0.7), (0.1, 1.7e9), (0.3, -5)]:
        points = np.array([0, 1, 10, 11]) * unit + shift
        assert cl.run(cl.bisecting_kmeans(points, 3)).labels.tolist() == [0, 2, 1, 1]


def test_shift_and_unit_make_no_difference_to_a_sampled_run():
    points = np.random.default_rng(0).integers(0, 14, (2 * LARGE_DATA, 2)) * 0.25
    expected = cl.run(cl.bisecting_kmeans(points, 9)).labels
    for unit, shift in [(1, 1.7e9), (0.1, -37.3), (1e-9, 0)]:
        np.testing.assert_array_equal(cl.run(cl.bisecting_kmeans(points * unit + shift, 9)).labels, expected)


@pytest.mark.parametrize("spread", [0, 1])
def test_an_outlier_that_a_sample_misses_is_split_off(spread):
    points = spread * np.random.default_rng(0).normal(size=(50_000, 2))
    points[777] = 1000
    assert np.flatnonzero(cl.run(cl.bisecting_kmeans(points, 2)).labels).tolist() == [777]


def test_repeated_points_are_never_parted():
    steps = list(cl.bisecting_kmeans([0, 0, 0, 50, 51], 3))
    assert steps[3] == Indivisible(0)
    assert [step.rows.tolist() for step in steps if isinstance(step, Split)] == [[3, 4], [4]]
    with pytest.raises(cl.InputError, match="Only 2 distinct points"):
        cl.run(cl.bisecting_kmeans([0, 0, 0, 1, 1, 1], 3))


def test_one_cluster_needs_no_split():
    result = cl.run(cl.bisecting_kmeans([[0, 0], [2, 0]], 1))
    assert (result.labels.tolist(), result.centers.tolist(), result.sse) == ([0, 0], [[1, 0]], 2)


def test_a_split_that_is_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(import_module("clustering.algorithms.bisecting_kmeans.trials"), "MAX_ITER", 1)
    scene = scene_of(BISECTING_KMEANS, blobs(100), k=2)
    assert ("bisecting_kmeans.unconverged", {}) in scene.summary
    assert frames_saying(scene.timeline, "bisecting_kmeans.cut_short")


@pytest.mark.parametrize("size", [300, 5000])
def test_each_point_lies_in_its_clusters_region(size):
    points = blobs(size)
    scene = scene_of(BISECTING_KMEANS, points, k=9)
    corners = shapes(scene.timeline, "cell", -1)
    for cluster in range(9):
        inside = Delaunay(corners[corners[:, 3] == cluster, :2]).find_simplex(points) >= 0
        np.testing.assert_array_equal(inside, scene.result.labels == cluster)


def test_the_ringed_points_are_those_that_then_leave():
    timeline = scene_of(BISECTING_KMEANS, blobs(200), k=5).timeline
    states = list(replay(timeline))
    splits = frames_saying(timeline, "bisecting_kmeans.split")
    assert len(splits) == 4
    for frame, values in splits:
        (before, ringed), (after, _) = states[frame - 1 : frame + 1]
        np.testing.assert_array_equal((before == values["cluster"]) & (ringed == 1), after == values["new"])
    assert not states[-1][1].any()


def test_every_branch_of_the_tree_hangs_from_another_and_ends_in_a_leaf():
    branches = shapes(scene_of(BISECTING_KMEANS, blobs(200), k=7).timeline, "stroke", -1).tolist()
    starts, ends = {(x, y) for x, y, *_ in branches}, {(x, y) for _, _, x, y, _ in branches}
    assert starts - ends == {tuple(branches[0][:2])}
    assert ends - starts == {(leaf, 7) for leaf in range(7)}
