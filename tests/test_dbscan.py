from collections import deque

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import DBSCAN

from clustering import GreatCircle, InputError, Minkowski, run
from clustering.algorithms.dbscan import algorithm
from clustering.algorithms.dbscan.algorithm import State, dbscan
from clustering.algorithms.dbscan.kernels import empty_record
from clustering.data.samples import watermelon
from clustering.distances.metric import EARTH_RADIUS_KM


def scattered(count, dimensions=2, seed=0):
    """Blobs in uniform noise, in random order."""
    rng = np.random.default_rng(seed)
    points = rng.random((6, dimensions))[rng.integers(6, size=count)]
    points += rng.normal(scale=0.04, size=points.shape)
    points[::4] = rng.random(points[::4].shape)
    return points


def record(*args, **options):
    steps = []
    return steps, run(dbscan(*args, **options), steps.append)


def changes_of(steps):
    return [change for step in steps for change in zip(step.rows, step.labels, step.states, strict=True)]


def numbered_clusters(labels):
    return [set(np.flatnonzero(labels == label) + 1) for label in range(labels.max() + 1)]


def textbook(points, eps, min_pts, first_rows):
    """For each visit: its changes, the point, its neighbour count, the clusters and the queue's length."""
    near = [np.flatnonzero(np.linalg.norm(points - point, axis=1) <= eps) for point in points]
    states = [State.UNVISITED] * len(points)
    clusters = 0
    for start in [*first_rows, *range(len(points))]:
        if states[start] != State.UNVISITED:
            continue
        if len(near[start]) < min_pts:
            states[start] = State.NOISE
            yield [(start, -1, State.NOISE)], start, len(near[start]), clusters, 0
            continue
        clusters += 1
        queue = deque([start])
        while queue:
            point = queue.popleft()
            states[point] = State.CORE if len(near[point]) >= min_pts else State.BORDER
            changed = [point]
            for other in near[point] if states[point] == State.CORE else []:
                if states[other] == State.UNVISITED:
                    states[other] = State.QUEUED
                    queue.append(other)
                    changed.append(other)
                elif states[other] == State.NOISE:
                    states[other] = State.BORDER
                    changed.append(other)
            changes = [(row, clusters - 1, states[row]) for row in changed]
            yield changes, point, len(near[point]), clusters, len(queue)


def test_watermelon_from_the_books_starts():
    result = run(dbscan(watermelon()[["density", "sugar"]], 0.11, 5, order=[7, 2, 28, 23]))
    assert set(np.flatnonzero(result.core) + 1) == {3, 5, 6, 8, 9, 13, 14, 18, 19, 24, 25, 28, 29}
    assert numbered_clusters(result.labels) == [
        {6, 7, 8, 10, 12, 18, 19, 20, 23},
        {3, 4, 5, 9, 13, 14, 16, 17, 21},
        {1, 2, 22, 26, 29},
        {24, 25, 27, 28, 30},
    ]
    assert set(np.flatnonzero(result.labels == -1) + 1) == {11, 15}


def test_watermelon_has_three_contested_points():
    points = watermelon()[["density", "sugar"]]
    assert {3, 7} <= numbered_clusters(run(dbscan(points, 0.11, 5)).labels)[0]

    owners = set()
    for seed in range(40):
        result = run(dbscan(points, 0.11, 5, order="random", seed=seed))
        for cluster in numbered_clusters(result.labels):
            first_core = min(number for number in cluster if result.core[number - 1])
            owners |= {(number, first_core) for number in cluster}
    numbers = [number for number, _ in owners]
    assert {number for number in numbers if numbers.count(number) > 1} == {4, 7, 23}


@pytest.mark.parametrize("first_rows", [[], [500, 3, 3, 899]])
@pytest.mark.parametrize(
    ("dimensions", "eps", "min_pts"),
    [(1, 0.002, 5), (2, 0.01, 1), (2, 0.03, 6), (2, 0.2, 250), (2, 5, 3), (3, 0.06, 5), (8, 0.13, 4)],
)
def test_every_step_is_the_textbooks(dimensions, eps, min_pts, first_rows):
    points = scattered(900, dimensions)
    steps, _ = record(points, eps, min_pts, order=first_rows)
    visits = [(changes_of([s]), s.point, s.neighbours, s.clusters, s.queued) for s in steps]
    assert visits == list(textbook(points, eps, min_pts, first_rows))
    assert [step.visits for step in steps] == list(range(1, 901))


@pytest.mark.parametrize(
    ("count", "dimensions", "eps", "min_pts"),
    [
        (30_000, 2, 0.002, 3),
        (30_000, 2, 0.01, 12),
        (6000, 2, 0.08, 600),
        (5000, 1, 0.0005, 8),
        (5000, 3, 0.04, 6),
        (5000, 20, 0.22, 5),
    ],
)
def test_labels_equal_scikit_learns(count, dimensions, eps, min_pts):
    points = scattered(count, dimensions)
    peer = DBSCAN(eps=eps, min_samples=min_pts).fit(points)
    result = run(dbscan(points, eps, min_pts))
    assert result.labels.max() > 0
    assert np.array_equal(result.labels, peer.labels_)
    assert np.array_equal(np.flatnonzero(result.core), peer.core_sample_indices_)


@pytest.mark.parametrize("weights", [None, (1, 5), (0, 1, 2)])
@pytest.mark.parametrize("p", [1, 1.5, 2, 7, np.inf])
def test_minkowski_labels_equal_scikit_learns(p, weights):
    points = scattered(1200, len(weights) if weights else 2)
    apart = cdist(points, points, "minkowski", p=p, w=weights)
    for eps, min_pts in [(0.025, 5), (0.12, 150)]:
        peer = DBSCAN(eps=eps, min_samples=min_pts, metric="precomputed").fit_predict(apart)
        for max_steps in (1, 1000):
            result = run(dbscan(points, eps, min_pts, metric=Minkowski(p, weights), max_steps=max_steps))
            assert np.array_equal(result.labels, peer)


@pytest.mark.parametrize("kilometres", [150, 600])
def test_great_circle_labels_equal_scikit_learns(kilometres):
    places = np.random.default_rng(0).uniform((-90, -180), (90, 180), (3000, 2))
    peer = DBSCAN(eps=kilometres / EARTH_RADIUS_KM, min_samples=6, metric="haversine")
    labels = run(dbscan(places[:, ::-1], kilometres, 6, metric=GreatCircle(latitude=1))).labels
    assert labels.max() > 0
    assert np.array_equal(labels, peer.fit_predict(np.radians(places)))


@pytest.mark.parametrize(
    ("points", "eps", "metric", "labels"),
    [
        ([(0, 179.9), (0, -179.9), (0, 179)], 23, "great_circle", [0, 0, -1]),
        ([(89.9, 0), (89.9, 180), (89, 90)], 23, "great_circle", [0, 0, -1]),
        ([(-90, 0), (-90, 77), (8, 180), (8, -180)], 1e-20, "great_circle", [0, 0, 1, 1]),
        ([(8, 33), (-8, -147)], 1e6, "great_circle", [0, 0]),
        ([(0.7, 0.1), (0.8, 0.3), (0.8, 0.6001)], 0.3, "manhattan", [0, 0, -1]),
        ([(0.7, 0.7), (0.8, 0.8), (0.8, 0.9001)], 0.1, "chebyshev", [0, 0, -1]),
        ([(1.7e9 + 0.7, 0), (1.7e9 + 0.8, 0)], 0.2, Minkowski(3, (8, 1)), [0, 0]),
        ([(0, 0), (9e40, 9e40), (9e40, 20e40)], 1e41, Minkowski(5000), [0, 0, -1]),
        ([(0, 0), (9e-40, 9e-40), (9e-40, 20e-40)], 1e-39, Minkowski(5000), [0, 0, -1]),
    ],
)
def test_hard_cases_of_other_metrics(points, eps, metric, labels):
    assert run(dbscan(points, eps, 2, metric=metric)).labels.tolist() == labels


def test_an_order_is_scikit_learn_on_rows_in_that_order():
    points = scattered(3000)
    order = np.random.default_rng(1).permutation(3000)
    labels = run(dbscan(points, 0.02, 6, order=order)).labels
    assert np.array_equal(labels[order], DBSCAN(eps=0.02, min_samples=6).fit_predict(points[order]))


def test_random_order_starts_from_core_points_and_follows_the_seed():
    points = scattered(600)
    steps, result = record(points, 0.03, 6, order="random", seed=4)
    visited = [step.point for step in steps]
    noise = np.flatnonzero(result.labels == -1).tolist()
    assert visited[-len(noise) :] == noise
    assert np.array_equal(
        result.labels[visited], DBSCAN(eps=0.03, min_samples=6).fit_predict(points[visited])
    )
    assert changes_of(record(points, 0.03, 6, order="random", seed=4)[0]) == changes_of(steps)
    assert changes_of(record(points, 0.03, 6, order="random", seed=5)[0]) != changes_of(steps)


@pytest.mark.parametrize(("max_steps", "visits_per_step"), [(150, 10), (220, 7), (1000, 2), (1499, 2)])
def test_folding_only_regroups_the_changes(max_steps, visits_per_step):
    points = scattered(1500)
    single, _ = record(points, 0.02, 4, max_steps=1500)
    folded, result = record(points, 0.02, 4, max_steps=max_steps)
    assert changes_of(folded) == changes_of(single)
    assert [step.visits for step in folded] == [*range(visits_per_step, 1500, visits_per_step), 1500]

    labels = np.full(1500, -2)
    for step in folded:
        last = single[step.visits - 1]
        assert (step.point, step.clusters, step.queued) == (last.point, last.clusters, last.queued)
        assert step.neighbours is None
        assert all(array.flags.owndata for array in (step.rows, step.labels, step.states))
        labels[step.rows] = step.labels
    assert np.array_equal(labels, result.labels)


@pytest.mark.parametrize("max_steps", [7, 220, 1500])
def test_no_point_is_visited_ahead_of_its_step(max_steps, monkeypatch):
    records = []

    def watched_record(*arguments):
        records.append(empty_record(*arguments))
        return records[0]

    monkeypatch.setattr(algorithm, "empty_record", watched_record)
    states = np.zeros(1500)
    for step in dbscan(scattered(1500), 0.02, 4, max_steps=max_steps):
        states[step.rows] = step.states
        assert np.array_equal(records[0].states, states[records[0].rows])


def generations_of(steps):
    """Each row's cluster and generation. The visits to one generation queue the next."""
    places, visited = {}, None
    for row, label, state in changes_of(steps):
        if state in (State.CORE, State.NOISE):
            visited = places.setdefault(row, (label, 0))
        elif state == State.QUEUED:
            places[row] = (label, visited[1] + 1)
        else:
            visited = places[row] if places[row][0] == label else visited  # not noise that is rescued
    return places


@pytest.mark.parametrize("order", ["rows", "random"])
@pytest.mark.parametrize(("eps", "min_pts"), [(0.02, 4), (0.06, 60)])
def test_searching_together_keeps_each_points_generation(eps, min_pts, order):
    points = scattered(1500)
    single, expected = record(points, eps, min_pts, order=order, max_steps=1500)
    folded, result = record(points, eps, min_pts, order=order, max_steps=7)
    assert changes_of(folded) != changes_of(single)
    assert sorted(changes_of(folded)) == sorted(changes_of(single))
    assert generations_of(folded) == generations_of(single)
    assert [step.visits for step in folded] == [*range(215, 1500, 215), 1500]
    assert np.array_equal(result.labels, expected.labels)


@pytest.mark.parametrize(
    ("points", "eps", "min_pts", "labels"),
    [
        (1.7e9 + np.array([0, 0.1, 3, 3.1]), 0.5, 2, [0, 0, 1, 1]),
        ([0.7, 0.8, 0.9], 0.1, 3, [0, 0, 0]),
        ([1700000000.7, 1700000000.8, 1700000000.9], 0.1, 3, [0, 0, 0]),
        ([(100.1, 7.7), (100.4, 8.1)], 0.5, 2, [0, 0]),
        ([0, 1 + 1e-13], 1, 2, [-1, -1]),
        ([-2, -1.5, -1, 0, 1, 1.5, 2], 1, 4, [0, 0, 0, 0, 1, 1, 1]),
        ([0, 0.1, 0.2001, 1e15], 0.1, 2, [0, 0, -1, -1]),
        ([(1e20, 0), (1e20, 0.1), (1e20, 0.3)], 0.1, 2, [0, 0, -1]),
        ([5], 1, 1, [0]),
        ([5], 1, 2, [-1]),
        ([5, 5, 6], 1e-300, 2, [0, 0, -1]),
        ([-1e60, 1e60], 1e300, 2, [0, 0]),
        ([1, 2], 1, 10**30, [-1, -1]),
    ],
)
def test_hard_cases(points, eps, min_pts, labels):
    assert run(dbscan(points, eps, min_pts)).labels.tolist() == labels


@pytest.mark.parametrize("spread", [0, 1])
@pytest.mark.parametrize(("min_pts", "label"), [(5, 0), (200_000, 0), (200_001, -1)])
def test_200_000_points_all_within_eps(spread, min_pts, label):
    points = spread * np.random.default_rng(0).random((200_000, 2))
    assert set(run(dbscan(points, 2, min_pts)).labels) == {label}


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.1, 0), (0.1, 1.7e9), (1e-30, 0), (3e30, -1e33)])
@pytest.mark.parametrize("max_steps", [1, 1000])
def test_a_grid_spaced_at_eps_in_any_unit(unit, shift, max_steps):
    grid = np.indices((60, 60)).reshape(2, -1).T
    result = run(dbscan(grid * unit + shift, unit, 5, max_steps=max_steps))
    sides_touched = np.isin(grid, (0, 59)).sum(axis=1)
    assert np.array_equal(result.core, sides_touched == 0)
    assert np.array_equal(result.labels, np.where(sides_touched == 2, -1, 0))


def test_a_far_outlier_changes_nothing_for_the_others():
    points = scattered(3000)
    with_outlier = run(dbscan([*points, (1e15, -1e15)], 0.02, 6))
    assert with_outlier.labels.tolist() == [*run(dbscan(points, 0.02, 6)).labels, -1]


@pytest.mark.parametrize(
    "bad",
    [
        {"points": []},
        {"points": [(0, 1), (np.nan, 2)]},
        {"points": [("a", "b")]},
        {"eps": 0},
        {"eps": np.nan},
        {"eps": "1"},
        {"min_pts": 0},
        {"min_pts": 2.5},
        {"metric": "cosine"},
        {"seed": -1},
        {"max_steps": 0},
        {"order": "backwards"},
        {"order": None},
        {"order": 1},
        {"order": [3]},
        {"order": [-1]},
        {"order": [0.5]},
        {"order": [True]},
        {"order": [[0], [1, 2]]},
    ],
    ids=str,
)
def test_bad_input(bad):
    with pytest.raises(InputError) as caught:
        run(dbscan(**{"points": [0, 1, 2], "eps": 1, "min_pts": 2} | bad))
    assert caught.value.message("zh") != caught.value.message("en")
