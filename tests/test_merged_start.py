"""The merged start, which is k-means's default: its steps, its answers, and how the page shows it."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, load_wine, make_blobs

import clustering as cl
from clustering import pauses
from clustering.algorithms.kmeans.algorithm import Started
from clustering.algorithms.kmeans.merged_kernels import merge_by_ward, run_rounds
from clustering.algorithms.kmeans.merged_start import Merged, Oversampled, Refined
from clustering.algorithms.kmeans.page import KMEANS
from clustering.algorithms.kmeans.sampling import Sample, Sampler
from clustering.ui.visitor import Visitor
from tests.scenes import frames_saying, replay, scene_of, shapes

IRIS, WINE = load_iris().data, load_wine().data
MANY_BLOBS = make_blobs(3000, centers=20, cluster_std=0.3, random_state=3)[0]


@pytest.mark.parametrize(("points", "k"), [(IRIS, 3), (IRIS, 5), (WINE / WINE.std(0), 3), (MANY_BLOBS, 20)])
def test_the_default_ends_within_a_hundredth_of_the_best_of_many_starts(points, k):
    best = KMeans(k, n_init=30, random_state=0).fit(points).inertia_
    assert max(cl.run(cl.kmeans(points, k, seed=seed)).sse for seed in range(10)) < 1.01 * best


def test_plain_kmeans_plus_plus_with_a_seed_is_the_run_that_it_always_was():
    sses = [cl.run(cl.kmeans(IRIS, 8, init="k-means++", seed=seed)).sse for seed in range(3)]
    assert sses == pytest.approx([35.147131, 33.009835, 36.292041])


def test_a_few_far_points_among_very_many_get_their_own_centre():
    points = make_blobs(100_000, centers=[[0, 0], [300, 0], [0, 300]], random_state=0)[0]
    points[[5, 40_000, 77_777]] = 150
    for seed in range(3):
        assert np.bincount(cl.run(cl.kmeans(points, 4, seed=seed)).labels).min() == 3


def test_a_sample_weighs_as_much_as_the_data_and_has_its_sse():
    columns = np.random.default_rng(0).lognormal(0, 1.5, (2, 50_000))
    sample = Sampler(columns, 3, columns.T[:3].copy()).draw(2000, np.random.default_rng(1))
    assert sample.weights.sum() == pytest.approx(50_000, rel=0.05)
    assert sample.weights @ (sample.columns**2).sum(axis=0) == pytest.approx((columns**2).sum(), rel=0.05)


def test_weighted_rounds_equal_scikit_learns():
    weights = np.random.default_rng(0).uniform(1, 9, len(WINE))
    ours = run_rounds(Sample(WINE.T.copy(), weights), WINE[:6].copy(), 4)
    peer = KMeans(6, init=WINE[:6], n_init=1, max_iter=4, tol=0).fit(WINE, sample_weight=weights)
    np.testing.assert_allclose(ours.centers, peer.cluster_centers_)


def test_each_merge_is_of_the_pair_that_adds_the_least_sse():
    rng = np.random.default_rng(0)
    centers, sizes = rng.normal(size=(16, 3)), rng.integers(1, 30, 16)
    merges = merge_by_ward(centers, sizes.astype(float), 3)
    clusters = {number: np.tile(centers[number], (sizes[number], 1)) for number in range(16)}

    def added(pair):
        first, second = (clusters[number] for number in pair)
        both, one, other = (
            len(part) * part.var(axis=0).sum() for part in (np.r_[first, second], first, second)
        )
        return both - one - other

    for stayed, gone, cost in zip(merges.stayed, merges.gone, merges.costs, strict=True):
        assert (stayed, gone) == min(combinations(clusters, 2), key=added)
        assert cost == pytest.approx(added((stayed, gone)))
        clusters[stayed] = np.r_[clusters[stayed], clusters.pop(gone)]
    np.testing.assert_allclose(merges.centers, [each.mean(axis=0) for each in clusters.values()])


def test_the_steps_go_from_2k_points_to_the_starting_centres():
    drawn, refined, *merges, started = list(cl.kmeans(IRIS, 4))[:7]
    assert list(map(type, [drawn, refined, *merges, started])) == [
        Oversampled,
        Refined,
        *[Merged] * 4,
        Started,
    ]
    assert cdist(drawn.centers, IRIS).min(axis=1).tolist() == [0] * 8
    for before, merge in pairwise([refined, *merges]):
        moved = (before.centers[:-1] != merge.centers).any(axis=1)
        assert np.flatnonzero(moved).tolist() == [merge.kept]
        ends = before.centers[[merge.kept, -1]]
        assert cdist(ends, merge.centers[[merge.kept]]).sum() == pytest.approx(
            np.linalg.norm(ends[0] - ends[1])
        )
    np.testing.assert_array_equal(started.centers, merges[-1].centers)


def test_a_sampled_start_depends_on_neither_the_origin_nor_the_pauses(monkeypatch):
    expected = cl.run(cl.kmeans(MANY_BLOBS, 7))
    np.testing.assert_array_equal(cl.run(cl.kmeans(MANY_BLOBS * 1e3 + 1.7e9, 7)).labels, expected.labels)
    monkeypatch.setattr(pauses, "PIECE", 700)
    np.testing.assert_array_equal(cl.run(cl.kmeans(MANY_BLOBS, 7)).centers, expected.centers)


def test_the_page_shows_each_pair_gliding_together_and_taking_one_colour():
    timeline = scene_of(KMEANS, IRIS[:, 2:], k=3).timeline
    colors, merges = [clusters for clusters, _ in replay(timeline)], frames_saying(timeline, "kmeans.merged")
    assert [values["count"] for _, values in merges] == [5, 4, 3]
    for frame, values in merges:
        markers, before = shapes(timeline, "center rough", frame), colors[frame - 1]
        assert markers[values["gone"]].tolist() == markers[values["kept"]].tolist()
        assert colors[frame].tolist() == np.where(before == values["gone"], values["kept"], before).tolist()


def test_only_the_opening_sample_has_a_plain_start():
    visitor = Visitor()
    assert visitor.job(KMEANS).values["init"] == "k-means++"
    visitor.choose_data(KMEANS, sample="iris")
    assert visitor.job(KMEANS).values["init"] == "merged"
