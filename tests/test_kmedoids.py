import kmedoids as peer
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

import clustering as cl
from clustering.algorithms.kmedoids.algorithm import (
    METHODS,
    Moved,
    Started,
    Swapped,
    candidate_order,
    kmedoids,
)
from clustering.algorithms.kmedoids.page import KMEDOIDS
from clustering.algorithms.kmedoids.starts import MEDOID_STARTS
from clustering.distances.metric import EARTH_RADIUS_KM
from clustering.ui.settings import Settings
from clustering.ui.visitor import Visitor
from tests.scenes import frames_saying, replay, scene_of, shapes


def blobs(size, columns=2, seed=0):
    rng = np.random.default_rng(seed)
    return rng.uniform(0, 20, (6, columns))[rng.integers(6, size=size)] + rng.normal(size=(size, columns))


def watch(kind, *arguments, **options):
    steps = []
    result = cl.run(kmedoids(*arguments, **options), steps.append)
    return [step for step in steps if isinstance(step, kind)], result


def naive_swaps(matrix, medoids):
    """Eager PAM, with every cost summed afresh."""
    medoids, swaps, known = list(medoids), [], -1
    while len(swaps) > known:
        known = len(swaps)
        for row in candidate_order(len(matrix)):
            trials = [[*medoids[:i], row, *medoids[i + 1 :]] for i in range(len(medoids))]
            costs = [matrix[trial].min(axis=0).sum() for trial in trials]
            if (change := min(costs) - matrix[medoids].min(axis=0).sum()) < -1e-9:
                medoids = trials[np.argmin(costs)]
                swaps.append((np.argmin(costs), row, pytest.approx(change)))
    return swaps, medoids


def assert_swaps_like_the_naive_version(points, metric, matrix, k):
    (start, *swaps), result = watch(Started | Swapped, points, k, metric=metric)
    expected, medoids = naive_swaps(matrix, start.medoids)
    assert [(step.cluster, step.added, step.change) for step in swaps] == expected
    assert result.medoids.tolist() == medoids
    np.testing.assert_array_equal(result.labels, matrix[medoids].argmin(axis=0))
    assert result.cost == pytest.approx(matrix[medoids].min(axis=0).sum())
    assert result.converged


@pytest.mark.parametrize("k", [1, 2, 7])
@pytest.mark.parametrize(
    ("metric", "scipy"),
    [
        ("euclidean", {}),
        ("manhattan", {"metric": "cityblock"}),
        ("chebyshev", {"metric": "chebyshev"}),
        (cl.Minkowski(3.5, [1, 4, 0.5]), {"metric": "minkowski", "p": 3.5, "w": [1, 4, 0.5]}),
    ],
)
def test_pam_makes_the_naive_versions_swaps(metric, scipy, k):
    points = blobs(400, columns=3)
    assert_swaps_like_the_naive_version(points, metric, cdist(points, points, **scipy), k)


@pytest.mark.parametrize("k", [2, 5, 12])
def test_pam_breaks_ties_as_exact_arithmetic_does(k):
    points = np.random.default_rng(k).integers(0, 9, (300, 2))
    assert_swaps_like_the_naive_version(points, "manhattan", cdist(points, points, "cityblock"), k)


def test_pam_on_the_globe():
    places = np.random.default_rng(0).uniform((-90, -180), (90, 180), (500, 2))
    matrix = EARTH_RADIUS_KM * haversine_distances(np.radians(places))
    assert_swaps_like_the_naive_version(places, "great_circle", matrix, 4)


def test_pam_on_a_mixed_table():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"size": rng.random(60), "colour": rng.choice(list("rgbw"), 60)})
    table["good"] = rng.random(60) < table["colour"].map({"r": 0.1, "g": 0.4, "b": 0.6, "w": 0.9})
    terms = cl.vdm(table["colour"], table["good"]).loc[table["colour"], table["colour"]].to_numpy()
    matrix = np.sqrt(terms + cdist(table[["size"]], table[["size"]], "sqeuclidean"))
    assert_swaps_like_the_naive_version(table, cl.MinkovDM("good"), matrix, 3)


@pytest.mark.parametrize("k", [3, 20])
def test_both_methods_agree_with_the_kmedoids_package(k):
    points, order = blobs(2500), candidate_order(2500)
    matrix = cdist(points[order], points[order])
    swaps, result = watch(Swapped, points, k, init=order[:k])
    expected = peer.fasterpam(matrix, np.arange(k), n_cpu=1)
    assert (result.medoids.tolist(), len(swaps)) == (order[expected.medoids].tolist(), expected.n_swap)

    result = cl.run(kmedoids(points, k, init=order[:k], method="alternate"))
    expected = peer.alternating(matrix, np.arange(k))
    assert result.medoids.tolist() == order[expected.medoids].tolist()
    assert result.cost == pytest.approx(expected.loss)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("start", "medoid"), [(0, 1), (1, 1), (2, 2), (3, 1)])
def test_it_ends_although_two_medoids_tie(method, start, medoid):
    result = cl.run(kmedoids([0, 1, 2, 3], 1, method=method, init=[start]))
    assert (result.medoids.tolist(), result.cost, result.converged) == ([medoid], 4, True)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("init", MEDOID_STARTS)
def test_repeated_points_still_give_k_clusters(method, init):
    result = cl.run(kmedoids([0] * 200 + [1, 1, 2], 3, method=method, init=init))
    assert (sorted(np.bincount(result.labels)), result.cost) == ([1, 2, 200], 0)
    with pytest.raises(cl.InputError, match="Only 2 distinct points"):
        cl.run(kmedoids([0, 0, 0, 1, 1, 1], 3, method=method, init=init))


@pytest.mark.parametrize("method", METHODS)
def test_a_medoid_keeps_its_point_beside_a_neighbour_within_rounding(method):
    result = cl.run(kmedoids([1e9, np.nextafter(1e9, 2e9)], 2, method=method, init="first"))
    assert result.labels.tolist() == [0, 1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("k", [1, 3])
def test_a_very_far_medoid_blurs_nobody_else(method, k):
    points = blobs(90)
    expected = cl.run(kmedoids(points, k, method=method, init="first")).medoids
    result = cl.run(kmedoids([*points, (1e18, 0)], k + 1, method=method, init=[*range(k), 90]))
    assert result.medoids.tolist() == [*expected, 90]


def test_alternate_can_stop_where_pam_goes_on():
    points = [0, 1, 100, 101, 102, 200, 201]
    assert cl.run(kmedoids(points, 3, init=[0, 1, 4], method="alternate")).cost == 200
    assert cl.run(kmedoids(points, 3, init=[0, 1, 4])).cost == 4


def test_sorted_rows_do_not_make_a_medoid_creep():
    swaps, result = watch(Swapped, np.arange(5001), 1, init="first")
    assert result.medoids.tolist() == [2500]
    assert len(swaps) < 30


@pytest.mark.parametrize("method", METHODS)
def test_a_run_cut_short_says_so_and_its_labels_match_its_medoids(method):
    points = blobs(300)
    steps, result = watch(Swapped | Moved, points, 8, method=method, max_iter=1)
    assert not result.converged
    assert {step.round for step in steps} == {1}
    np.testing.assert_array_equal(result.labels, cdist(points, points[result.medoids]).argmin(axis=1))
    best = cl.run(kmedoids(points, 8, method=method)).medoids
    assert cl.run(kmedoids(points, 8, method=method, init=best, max_iter=1)).converged


@pytest.mark.parametrize("init", [[0], [0, 4], [-1, 0], [0, 0], [0, 1], [0.0, 2.0], [[0], [1, 2]], None])
def test_bad_starting_rows_are_named(init):
    with pytest.raises(cl.InputError, match="init must list a row from 0 to 3"):
        cl.run(kmedoids([5, 5, 6, 7], 2, init=init))


def test_plus_plus_draws_in_proportion_to_distance():
    starts = [next(kmedoids([0, 1, 4], 2, init="k-medoids++", seed=seed)).medoids for seed in range(900)]
    after_zero = [second for first, second in starts if first == 0]
    assert after_zero.count(2) / len(after_zero) == pytest.approx(4 / 5, abs=0.06)


@pytest.mark.parametrize("method", METHODS)
def test_every_frame_shows_true_means_spokes_and_cost(method):
    points = blobs(80)
    timeline = scene_of(KMEDOIDS, points, method=method, k=4).timeline
    assert len(timeline.frames) > 5
    for frame, (labels, _) in list(enumerate(replay(timeline)))[2:]:
        medoids, spokes = shapes(timeline, "center", frame), shapes(timeline, "stroke thin faint", frame)
        means = [points[labels == cluster].mean(axis=0) for cluster in range(4)]
        np.testing.assert_allclose(shapes(timeline, "plus", frame)[:, :2], means)
        np.testing.assert_array_equal(spokes[:, 2:], medoids[labels])
        cost = np.linalg.norm(points - medoids[labels, :2], axis=1).sum()
        assert timeline.frames[frame]["says"][0][1]["cost"] == pytest.approx(cost)


def test_each_swap_shows_its_hop_and_its_saving():
    points = blobs(80)
    timeline = scene_of(KMEDOIDS, points).timeline
    swaps = frames_saying(timeline, "kmedoids.swapped")
    assert swaps
    for frame, said in swaps:
        hop = [*points[said["removed"] - 1], *points[said["added"] - 1], said["cluster"]]
        assert shapes(timeline, "trail", frame).tolist() == [hop]
        assert said["saving"] == pytest.approx(timeline.frames[frame - 1]["cursor"][1] - said["cost"])


@pytest.mark.parametrize(
    ("picks", "k", "start"), [((2, 3, 4), 2, [2, 5]), ((2,), 3, [2, 30, 9]), ((0, 1, 77, 3), 2, [0, 5])]
)
def test_picks_outlive_a_change_of_k_or_of_the_data(picks, k, start):
    timeline = scene_of(KMEDOIDS, [0, 0, 2, 5, 9, 30], k=k, init=picks).timeline
    assert shapes(timeline, "center", 1)[:, 0].tolist() == start


@pytest.mark.parametrize("method", METHODS)
def test_outliers_pull_the_means_on_the_opening_sample(method):
    job = Visitor(settings=Settings({"kmedoids": {"method": method}})).job(KMEDOIDS)
    timeline = KMEDOIDS.scene(job.cloud, job.values).timeline
    gaps = np.linalg.norm(shapes(timeline, "plus", -1) - shapes(timeline, "center", -1), axis=1)
    assert gaps.min() > 0.04 * np.ptp(job.cloud.xy[:, 0])
