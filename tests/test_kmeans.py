"""k-means and its starts."""

import dataclasses
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

from clustering import InputError, run
from clustering.algorithms.kmeans import kernels as membership
from clustering.algorithms.kmeans import starts
from clustering.algorithms.kmeans.algorithm import (
    Assigned,
    BestKept,
    Moved,
    Reseeded,
    Started,
    Stopped,
    kmeans,
)
from clustering.algorithms.kmeans.starts import STARTS, CenterPicked, Evolved, FarthestPicked, extend_farthest
from clustering.data.samples import watermelon
from clustering.distances import means


def trace(points, k, **options):
    steps = []
    return steps, run(kmeans(points, k, **options), steps.append)


def only(kind, steps):
    return [step for step in steps if isinstance(step, kind)]


def cloud(n=400, d=2, seed=0):
    return np.random.default_rng(seed).normal(size=(n, d))


def grid(width, height):
    return np.indices((width, height), dtype=float).reshape(2, -1).T


def sse(points, centers, labels):
    return ((points - centers[labels]) ** 2).sum()


def nearest_squares(points, centers):
    return cdist(points, centers, "sqeuclidean").min(axis=1)


def first_centers(points, k, **options):
    return next(step for step in kmeans(points, k, **options) if isinstance(step, Started)).centers


def watermelon_from(*numbers):
    points = watermelon()[["density", "sugar"]].to_numpy()
    return trace(points, 3, init=points[np.array(numbers) - 1])


def test_watermelon():
    steps, result = watermelon_from(6, 12, 24)
    round_one = [(0.492714, 0.206714), (0.393667, 0.066), (0.602385, 0.396077)]
    np.testing.assert_allclose(only(Moved, steps)[0].centers, round_one, atol=1e-6)
    assert [type(step) for step in steps] == [Started, *[Assigned, Moved] * 4, Assigned, Stopped]
    assert (result.iterations, result.converged, steps[-1].reason) == (5, True, "settled")
    assert result.sse == pytest.approx(0.41256725)
    assert list(np.flatnonzero(result.labels == 0) + 1) == [3, 5, 7, 9, 13, 14, 16, 17, 21]
    assert list(np.flatnonzero(result.labels == 1) + 1) == [6, 8, 10, 11, 12, 15, 18, 19, 20]


def test_watermelon_of_early_printings():
    steps, result = watermelon_from(6, 12, 27)
    round_one = [(0.473143, 0.214286), (0.393667, 0.066), (0.623462, 0.387923)]
    np.testing.assert_allclose(only(Moved, steps)[0].centers, round_one, atol=1e-6)
    assert result.iterations == 2
    assert result.sse == pytest.approx(0.699167, abs=1e-6)


@pytest.mark.parametrize("max_iter", [1, 3, 300])
@pytest.mark.parametrize(
    ("n", "d", "k"), [(50, 2, 1), (700, 1, 5), (1500, 2, 15), (900, 3, 256), (900, 7, 6), (1200, 2, 300)]
)
def test_equals_scikit_learn(n, d, k, max_iter):
    points = cloud(n, d)
    result = run(kmeans(points, k, init=points[:k], max_iter=max_iter))
    peer = KMeans(k, init=points[:k], n_init=1, max_iter=max_iter, tol=0).fit(points)
    assert result.labels.dtype == np.intp
    np.testing.assert_array_equal(result.labels, peer.labels_)
    np.testing.assert_allclose(result.centers, peer.cluster_centers_, atol=1e-12)
    assert result.sse == pytest.approx(peer.inertia_)
    assert result.iterations == peer.n_iter_


def test_large_input_is_right_and_the_same_on_one_core(monkeypatch):
    points = cloud(170_001)
    shared = run(kmeans(points, 5, init="first", max_iter=4))
    peer = KMeans(5, init=points[:5], n_init=1, max_iter=4, tol=0).fit(points)
    np.testing.assert_array_equal(shared.labels, peer.labels_)
    for module in (means, membership):
        monkeypatch.setattr(module, "in_parallel", lambda work, parts: [work(part) for part in parts])
    np.testing.assert_array_equal(run(kmeans(points, 5, init="first", max_iter=4)).centers, shared.centers)


@pytest.mark.parametrize("max_iter", [2, 300])
def test_steps_tell_the_truth(max_iter):
    points = cloud(60)
    steps, result = trace(points, 12, init="uniform", max_iter=max_iter)
    assert only(Reseeded, steps)
    labels, centers = np.full(len(points), -1), steps[0].centers
    for step in steps[1:-1]:
        if isinstance(step, Assigned):
            np.testing.assert_array_equal(step.centers, centers)
            np.testing.assert_array_equal(step.labels, cdist(points, centers).argmin(axis=1))
            assert step.changed == np.count_nonzero(step.labels != labels)
            labels = step.labels.copy()
        elif isinstance(step, Reseeded):
            assert step.cluster not in labels
            np.testing.assert_array_equal(step.centers[step.cluster], points[step.row])
            labels[step.row] = step.cluster
        else:
            np.testing.assert_allclose(step.centers, [points[labels == j].mean(axis=0) for j in range(12)])
            assert step.shift == pytest.approx(np.linalg.norm(step.centers - centers, axis=1).max())
        centers = step.centers
        if not isinstance(step, Reseeded):
            assert step.sse == pytest.approx(sse(points, centers, labels))
    np.testing.assert_array_equal(result.labels, labels)
    np.testing.assert_array_equal(result.centers, centers)
    assert steps[-1].sse == result.sse == pytest.approx(sse(points, centers, labels))


@pytest.mark.parametrize("init", STARTS)
def test_scribbling_on_steps_does_not_change_the_run(init):
    def scribble(step):
        for field in dataclasses.fields(step):
            if isinstance(value := getattr(step, field.name), np.ndarray):
                value.fill(0)

    clean = run(kmeans(cloud(60), 12, init=init, restarts=2))
    scribbled = run(kmeans(cloud(60), 12, init=init, restarts=2), scribble)
    np.testing.assert_equal(dataclasses.asdict(scribbled), dataclasses.asdict(clean))


def test_an_empty_cluster_is_reseeded():
    steps, result = trace([0, 1, 10, 11], 3, init=[0, 10, 100])
    assert [(step.round, step.cluster, step.row) for step in only(Reseeded, steps)] == [(1, 2, 1)]
    assert list(result.labels) == [0, 2, 1, 1]
    assert list(result.centers.ravel()) == [0, 10.5, 1]


def test_reseeding_leaves_a_lone_point_in_its_cluster():
    steps, _ = trace([0, 1, 3, 50], 3, init=[1, 70, 500])
    assert [step.row for step in only(Reseeded, steps)] == [2]


def test_a_cluster_emptied_by_the_closing_assignment_is_reseeded():
    steps, result = trace([3, 4, 10, 11], 3, init=[0, 7, 14], max_iter=1)
    assert [type(step) for step in steps] == [Started, Assigned, Moved, Assigned, Reseeded, Assigned, Stopped]
    assert list(result.labels) == [0, 1, 2, 2]


@pytest.mark.parametrize("max_iter", [1, 300])
@pytest.mark.parametrize("init", STARTS)
def test_repeated_points_still_fill_k_clusters(init, max_iter):
    points = np.repeat(grid(3, 2) / 10, [2000, 5, 1, 1, 9, 2], axis=0)
    result = run(kmeans(points, 6, init=init, max_iter=max_iter))
    assert sorted(np.bincount(result.labels)) == [1, 1, 2, 5, 9, 2000]
    assert result.sse == 0 or not result.converged


@pytest.mark.parametrize("init", STARTS)
def test_points_one_rounding_apart_can_be_told_apart(init):
    result = run(kmeans(1 + np.arange(4) * np.finfo(float).eps, 4, init=init))
    assert sorted(result.labels) == [0, 1, 2, 3]
    assert result.converged


def test_the_limit_is_reported():
    steps, result = trace(cloud(), 8, max_iter=2)
    assert (steps[-1].reason, result.iterations, result.converged) == ("limit", 2, False)
    assert [step.round for step in only(Assigned, steps)] == [1, 2, 3]


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_tolerance_is_relative_to_the_spread(unit):
    points = (cloud(2000) + 50) * unit
    steps, result = trace(points, 8, tol=0.03)
    *earlier, last = [step.shift for step in only(Moved, steps)]
    assert last < 0.03 * np.sqrt(points.var(axis=0).sum()) <= min(earlier)
    assert (steps[-1].reason, result.iterations, result.converged) == ("tolerance", len(earlier) + 1, True)
    np.testing.assert_array_equal(result.labels, cdist(points, result.centers).argmin(axis=1))


def test_the_best_restart_is_kept():
    points = cloud()
    steps, result = trace(points, 9, init="random", restarts=8)
    sses = [step.sse for step in only(Stopped, steps)]
    assert [step.restart for step in only(Started, steps)] == list(range(1, 9))
    assert 1 < steps[-1].restart == np.argmin(sses) + 1
    assert steps[-1].sse == result.sse == min(sses)
    assert sse(points, result.centers, result.labels) == pytest.approx(min(sses))
    np.testing.assert_array_equal(steps[-1].labels, result.labels)


@pytest.mark.parametrize("init", ["first", [[0, 0], [1, 1]]])
def test_a_start_without_randomness_runs_once(init):
    steps, _ = trace(cloud(), 2, init=init, restarts=5)
    assert len(only(Started, steps)) == 1
    assert not only(BestKept, steps)


@pytest.mark.parametrize(("init", "kind"), [("k-means++", CenterPicked), ("farthest", FarthestPicked)])
def test_picks_carry_their_weights(init, kind):
    points = cloud(d=3)
    steps, _ = trace(points, 6, init=init)
    picks = only(kind, steps)
    assert picks[0].weights is None
    np.testing.assert_array_equal(only(Started, steps)[0].centers, points[[pick.row for pick in picks]])
    for before, pick in pairwise(picks):
        np.testing.assert_array_equal(pick.centers, [*before.centers, points[pick.row]])
        np.testing.assert_allclose(pick.weights, nearest_squares(points, before.centers))


def test_plus_plus_draws_with_the_probabilities_it_reports():
    points, draws = np.array([0, 1, 3, 7]), 3000
    squares = np.subtract.outer(points, points) ** 2
    chances = squares / squares.sum(axis=1, keepdims=True)
    counts = np.zeros((4, 4))
    for seed in range(draws):
        steps = kmeans(points, 2, init="k-means++", seed=seed)
        first, second = next(steps), next(steps)
        assert first.probabilities is None
        assert np.array_equal(second.probabilities, chances[first.row])
        counts[first.row, second.row] += 1
    expected = draws * chances / 4
    assert (abs(counts - expected) <= 4 * np.sqrt(expected)).all()


def test_farthest_first_takes_the_farthest_point():
    picks = only(FarthestPicked, trace(cloud(), 6, init="farthest")[0])[1:]
    assert [pick.row for pick in picks] == [pick.weights.argmax() for pick in picks]


def test_given_centres_are_topped_up():
    columns = np.array([[0.0, 1, 4, 9, 10]])
    assert list(extend_farthest(columns, np.array([[2.0]]), 3).ravel()) == [2, 10, 0]


def test_first_random_and_uniform_starts():
    points = np.repeat(grid(5, 4) * [1, 100] + 7, 3, axis=0)
    places = set(map(tuple, points))
    np.testing.assert_array_equal(first_centers(points, 4, init="first"), points[:4])
    assert set(map(tuple, first_centers(points, 20, init="random"))) == places
    uniform = first_centers(points, 20, init="uniform")
    assert places.isdisjoint(map(tuple, uniform))
    assert ((points.min(axis=0) <= uniform) & (uniform <= points.max(axis=0))).all()
    assert (np.ptp(uniform, axis=0) > np.ptp(points, axis=0) / 2).all()


@pytest.mark.parametrize(("n", "error"), [(400, 1e-9), (20_000, 0.2)])
def test_the_genetic_search_improves_on_random_starts(n, error):
    points = cloud(n)
    steps, _ = trace(points, 6, init="genetic", max_iter=1)
    generations = only(Evolved, steps)
    sses = [step.sse for step in generations]
    assert [step.generation for step in generations] == list(range(1, starts.GENERATIONS + 1))
    assert sses == sorted(sses, reverse=True)
    assert sses[-1] < sses[0]
    random_starts = [first_centers(points, 6, init="random", seed=seed) for seed in range(100)]
    lucky = np.quantile([nearest_squares(points, centers).sum() for centers in random_starts], 0.05)
    assert nearest_squares(points, generations[-1].centers).sum() < lucky
    assert sses[-1] == pytest.approx(nearest_squares(points, generations[-1].centers).sum(), rel=error)
    np.testing.assert_array_equal(only(Started, steps)[0].centers, generations[-1].centers)


@pytest.mark.parametrize("points", [[0, 1, 2], [0.1, 0.2, 0.3], 1.7e9 + np.array([0.1, 0.2, 0.3])])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tie_goes_to_the_lowest_centre(points, order):
    assert run(kmeans(points, 2, init=points[::2][::order])).labels[1] == 0


@pytest.mark.parametrize(
    ("unit", "origin"), [(0.1, 0), (0.1, -0.3), (0.1, 1.7e9), (0.1, (0, 1.7e9)), (1e-40, 0), (1e40 / 3, 0)]
)
@pytest.mark.parametrize("init", STARTS)
def test_ties_survive_a_change_of_origin_and_unit(init, unit, origin):
    points = grid(7, 6)
    for k in (2, 4, 9, 20):
        options = {"init": init, "restarts": 3, "seed": k}
        moved = run(kmeans(points * unit + origin, k, **options))
        np.testing.assert_array_equal(moved.labels, run(kmeans(points, k, **options)).labels)


def test_a_far_outlier_blurs_nobody_else():
    points = cloud()
    plain = run(kmeans(points, 5, init="first"))
    with_outlier = run(kmeans(np.vstack([[1e30, 1e30], points]), 6, init="first"))
    np.testing.assert_array_equal(with_outlier.labels[1:] - 1, plain.labels)
    assert with_outlier.sse == pytest.approx(plain.sse)


def test_a_huge_constant_column_blurs_no_other():
    points = cloud()
    wide = np.column_stack([points, np.full(len(points), 1e18)])
    np.testing.assert_array_equal(*(run(kmeans(data, 5, restarts=4)).labels for data in (points, wide)))


def test_means_are_exact_far_from_the_origin():
    result = run(kmeans(1e15 + np.tile([0, 0.25, 0.5], 10_000), 1))
    assert (result.centers[0, 0], result.sse) == (1e15 + 0.25, 20_000 * 0.25**2)


@pytest.mark.parametrize(
    ("points", "k", "options", "message"),
    [
        ([0, 0, 0, 1, 1, 1], 3, {}, "Only 2 distinct points"),
        ([0.0, -0.0, 1], 3, {"init": [0, 1, 2]}, "Only 2 distinct points"),
        ([0, 1], 10**30, {}, "Only 2 distinct points"),
        ([[1, 2]], 2, {}, "Only 1 distinct point,"),
        ([], 1, {}, "no points"),
        ([0, np.nan], 1, {}, "row 2"),
        ([0, 1], 0, {}, "k must"),
        ([0, 1], 1.5, {}, "k must"),
        ([0, 1], 2, {"init": "best"}, "init must be one of"),
        ([0, 1], 2, {"init": []}, "2 × 1"),
        ([0, 1], 2, {"init": [0, 1, 2]}, "2 × 1"),
        ([0, 1], 2, {"init": [[0, 0], [1, 1]]}, "2 × 1"),
        ([0, 1], 2, {"init": [0, np.inf]}, "init has a missing"),
        ([0, 1], 2, {"max_iter": 0}, "max_iter must"),
        ([0, 1], 2, {"tol": -1}, "tol must"),
        ([0, 1], 2, {"restarts": 0}, "restarts must"),
        ([0, 1], 2, {"seed": -1}, "seed must"),
    ],
)
def test_bad_input(points, k, options, message):
    with pytest.raises(InputError, match=message) as caught:
        run(kmeans(points, k, **options))
    assert caught.value.message("zh") != caught.value.message("en")
