import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import MeanShift
from sklearn.metrics import adjusted_rand_score

import clustering as cl
from clustering.algorithms.mean_shift.algorithm import KERNELS, MOST_CLOSE_SEEDS, suggest_bandwidth
from clustering.algorithms.mean_shift.contours import LEVELS, density_contours
from clustering.algorithms.mean_shift.page import MEAN_SHIFT
from clustering.data.samples import make_sample
from tests.scenes import frames_saying, scene_of, shapes


def climb(*arguments, **options):
    steps = []
    return cl.run(cl.mean_shift(*arguments, **options), steps.append), steps


def blobs(size, columns=2):
    rng = np.random.default_rng(0)
    return rng.normal(size=(size, columns)) + 6 * rng.integers(3, size=(size, 1))


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("size", "columns"), [(200, 1), (4000, 2), (900, 5)])
def test_every_move_is_to_the_mean_of_the_window(kernel, size, columns):
    points = blobs(size, columns)
    _, (seeded, *moves, _, _) = climb(points, 1.3, kernel=kernel, max_iter=4)
    places = points[seeded.rows]
    for step in moves:
        distances = cdist(places[step.windows], points) / 1.3
        weights = distances <= 1 if kernel == "flat" else np.exp(-(distances**2) / 2)
        np.testing.assert_allclose(step.places, weights @ points / weights.sum(axis=1)[:, None], atol=1e-5)
        places[step.windows] = step.places


@pytest.mark.parametrize(("size", "binned"), [(150, False), (3000, True)])
def test_agrees_with_scikit_learn(size, binned):
    points = blobs(size)
    result, _ = climb(points, 2.5)
    peer = MeanShift(bandwidth=2.5, bin_seeding=binned).fit(points)
    assert adjusted_rand_score(result.labels, peer.labels_) == 1
    assert cdist(result.centers, peer.cluster_centers_).min(axis=1).max() < 0.05


@pytest.mark.parametrize("bandwidth", [0.2, 2])
def test_seeds_of_large_data_are_apart_and_cover_it(bandwidth):
    points = blobs(3000)
    seeded = next(cl.mean_shift(points, bandwidth))
    assert seeded.spacing == (bandwidth if len(seeded.rows) > MOST_CLOSE_SEEDS else bandwidth / 2)
    assert (
        pdist(points[seeded.rows]).min()
        > seeded.spacing
        >= cdist(points, points[seeded.rows]).min(axis=1).max()
    )


@pytest.mark.parametrize("kernel", KERNELS)
def test_modes_are_apart_and_points_join_the_nearest(kernel):
    points = blobs(400)
    result, _ = climb(points, 0.3, kernel=kernel)
    assert pdist(result.centers).min() > 0.3
    np.testing.assert_array_equal(result.labels, cdist(points, result.centers).argmin(axis=1))
    assert set(result.labels) == set(range(len(result.centers)))


def test_the_fullest_mode_comes_first_and_then_the_lowest_row():
    result, _ = climb([20, 10, 0, 0.2], 1)
    assert result.centers.ravel() == pytest.approx([0.1, 20, 10])


@pytest.mark.parametrize("shift", [0, 1.7e9])
def test_a_window_includes_its_rim(shift):
    result, _ = climb(np.array([0.7, 0.8, 0.9]) + shift, 0.1)
    assert result.centers.ravel() - shift == pytest.approx([0.8], abs=1e-6)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize(("bandwidth", "clusters"), [(1e-300, 700), (1e300, 1)])
def test_extreme_bandwidths(kernel, bandwidth, clusters):
    result, _ = climb(blobs(700), bandwidth, kernel=kernel)
    assert result.converged and len(result.centers) == clusters
    assert np.isfinite(result.centers).all()


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("points", [[0, 0, 0, 1, 1, 1, 2, 2], [3], [3, 3, 3], [1, 2], [0] * 5000 + [1e-9]])
def test_the_suggested_bandwidth_is_positive_and_is_the_default(points, kernel):
    assert climb(points, kernel=kernel)[0].bandwidth == suggest_bandwidth(points, kernel) > 0


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_suggestion_finds_blobs_in_any_unit_and_despite_an_outlier(kernel):
    points = make_sample("blobs", 300, 0.3, 0)[["x", "y"]].to_numpy()
    assert len(climb(points, kernel=kernel)[0].centers) == 4
    assert len(climb([*points, (1e9, 0)], kernel=kernel)[0].centers) == 5
    assert suggest_bandwidth(points * 1e6 + 5, kernel) == pytest.approx(
        1e6 * suggest_bandwidth(points, kernel)
    )


@pytest.mark.parametrize(("k", "size", "d"), [(3, 20, 2), (3, 100, 2), (3, 50, 1), (3, 80, 6), (9, 60, 2)])
def test_the_suggestion_finds_plain_blobs_in_draw_after_draw(k, size, d):
    centers = np.zeros((k, d))
    centers[:, 0], centers[:, -1] = 10 * (np.arange(k) // 3), 10 * (np.arange(k) % 3)
    for seed in range(8):
        points = centers.repeat(size, axis=0) + np.random.default_rng(seed).normal(size=(k * size, d))
        assert len(climb(points)[0].centers) == k


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("copies", [2, 30, 1000])
def test_copies_of_three_values_are_three_clusters(copies, kernel):
    result, _ = climb(np.repeat([10, 50, 90], copies), kernel=kernel)
    assert sorted(result.centers.ravel()) == pytest.approx([10, 50, 90], abs=0.01)


def test_a_run_that_is_cut_short_says_so():
    scene = scene_of(MEAN_SHIFT, blobs(200), bandwidth=1.0, max_iter=2)
    assert (scene.result.iterations, scene.result.converged) == (2, False)
    assert frames_saying(scene.timeline, "mean_shift.limit")[-1][0] == len(scene.timeline.frames) - 1


@pytest.mark.parametrize("gaussian", [False, True])
def test_contours_lie_at_their_levels_of_the_density(gaussian):
    points = blobs(300) + np.array([1000, -40])

    def density(places):
        squared = cdist(places, points, "sqeuclidean") / 1.5**2
        return (np.exp(-squared / 2) if gaussian else np.maximum(1 - squared, 0)).sum(axis=1)

    corners = density_contours(points, (points.min(axis=0), points.max(axis=0)), 1.5, gaussian)[:, :2]
    gaps = np.abs(density(corners)[:, None] / density(points).max() - LEVELS)
    assert gaps.min(axis=1).max() < 0.02
    assert set(gaps.argmin(axis=1)) == set(range(len(LEVELS)))


def test_windows_are_drawn_true_and_merge_onto_the_modes():
    scene = scene_of(MEAN_SHIFT, blobs(300), bandwidth=2.0)
    ((frame, values),) = frames_saying(scene.timeline, "mean_shift.merged")
    assert values == {"count": 300, "modes": 3}
    assert set(map(tuple, shapes(scene.timeline, "bead", frame)[:, :2])) == set(
        map(tuple, scene.result.centers)
    )
    assert set(shapes(scene.timeline, "probe", frame)[:, 2]) == {2.0}


def test_a_tiny_bandwidth_and_wide_data_draw_few_shapes_and_no_contours():
    for points, bandwidth in ((blobs(2000), 1e-3), (blobs(200, 4), 3.0)):
        timeline = scene_of(MEAN_SHIFT, points, bandwidth=bandwidth).timeline
        assert len(shapes(timeline, "probe thin faint", -1)) == 0
        assert len(shapes(timeline, "center", -1)) <= 60
