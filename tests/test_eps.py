import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

from benchmarks.labelled_sets import FIRST_UNSEEN_SEED, SHAPES_HELD_OUT, draw
from clustering import InputError, dbscan, run, suggest_eps
from clustering.algorithms.dbscan.eps import MOST_PROBES, KDistances, k_distances, knee
from clustering.catalog import ALGORITHMS
from clustering.data.samples import SHAPES, make_sample
from clustering.distances.core_distances import core_distances
from clustering.distances.kd_tree import build_tree
from clustering.distances.metric import Minkowski, as_space
from clustering.distances.spanning_forest import grow_forest, joined_sizes
from tests.scenes import cloud_of

RANDOM = np.random.default_rng(0)
SCATTER = RANDOM.normal(size=(400, 2))
TENTHS = RANDOM.integers(0, 30, (400, 2)) / 10
PLACES = np.column_stack([RANDOM.uniform(-90, 90, 100), RANDOM.uniform(-180, 180, 100)])


def densities_differ(points):
    return KDistances(as_space(points, "euclidean")).densities_differ()


def sample(name, size=500, seed=0):
    table = make_sample(name, size, 0.3, seed)
    return table[["x", "y"]].to_numpy(), table["class"]


def suggested_labels(points, min_pts=5):
    return run(dbscan(points, suggest_eps(points, min_pts), min_pts)).labels


@pytest.mark.parametrize("min_pts", [1, 2, 5, 100, 400])
@pytest.mark.parametrize("p", [1, 2, 3, np.inf])
def test_k_distances_match_brute_force(p, min_pts):
    for points in (SCATTER, TENTHS):
        expected = np.sort(cdist(points, points, "minkowski", p=p))[:, min_pts - 1]
        np.testing.assert_allclose(k_distances(points, min_pts, metric=Minkowski(p)), expected, rtol=1e-12)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
@pytest.mark.parametrize("points", [SCATTER, TENTHS, TENTHS + 1.7e9, TENTHS * 1e-40])
def test_a_point_is_core_exactly_when_its_k_distance_is_within_eps(points, metric):
    distances = k_distances(points, 5, metric=metric)
    for eps in [0.1, 0.2, 0.3, *distances[:20], *np.nextafter(distances[:20], 0)]:
        assert np.array_equal(distances <= eps, run(dbscan(points, eps, 5, metric=metric)).core)


def test_great_circle_k_distances_are_the_eps_that_makes_a_core_point():
    for row, eps in enumerate(k_distances(PLACES, 4, metric="great_circle")):
        assert run(dbscan(PLACES, eps, 4, metric="great_circle")).core[row]
        assert not run(dbscan(PLACES, eps * (1 - 1e-12), 4, metric="great_circle")).core[row]


def test_many_duplicates():
    points = np.repeat([[0, 0], [3, 4]], [200_000, 2], axis=0)
    np.testing.assert_allclose(k_distances(points, 5), np.repeat([0, 5], [200_000, 2]))


def test_too_few_points_are_never_core_but_can_be_drawn():
    curve = KDistances(as_space([0, 1, 3], "euclidean"))
    assert np.isinf(curve.exact(4)).all()
    np.testing.assert_allclose(curve.at(4), [3, 2, 3])


def test_probes_are_all_of_small_data_and_a_sample_of_large():
    small, large = (KDistances(as_space(sample("blobs", size)[0], "euclidean")) for size in (500, 3000))
    assert (small.sampled, large.sampled) == (False, True)
    for min_pts in (5, 8, 5):
        assert np.array_equal(small.at(min_pts), small.exact(min_pts))
        assert np.isin(large.at(min_pts), large.exact(min_pts)).sum() == MOST_PROBES


def test_knee():
    assert knee([1, 1.1, 1.2, 1.3, 5, 9]) == 3
    assert knee([2]) == knee([2, 2, 2]) == knee([np.inf, np.inf]) == 0
    with pytest.raises(InputError):
        knee([])


def test_joined_sizes_count_the_pairs_that_dbscan_puts_together():
    tree, radii = build_tree(SCATTER.T), np.geomspace(0.02, 2, 15)
    forest = grow_forest(
        tree, radii, radii.searchsorted(core_distances(tree, np.arange(len(SCATTER)), [3])[0])
    )
    levels, one_side, other_side = joined_sizes(forest, len(radii))
    for level, eps in enumerate(radii):
        labels = run(dbscan(SCATTER, eps, 3)).labels  # at MinPts 3 no border point is contested
        sizes = np.bincount(labels[labels >= 0])
        assert (one_side * other_side)[levels <= level].sum() == (sizes * (sizes - 1) // 2).sum()


@pytest.mark.parametrize("min_pts", [4, 5, 10])
@pytest.mark.parametrize("name", ["moons", "rings", "spirals", "smiley", "blobs"])
def test_the_suggestion_finds_the_shapes(name, min_pts):
    for seed in range(21):
        points, classes = sample(name, seed=seed)
        assert adjusted_rand_score(classes, suggested_labels(points, min_pts)) > 0.95


def test_the_suggestion_finds_most_generated_shapes():
    drawn = [draw(name, FIRST_UNSEEN_SEED) for name in SHAPES_HELD_OUT]
    scores = [adjusted_rand_score(classes, suggested_labels(points)) for points, classes in drawn]
    assert np.median(scores) > 0.85


def test_the_suggestion_parts_blobs_in_many_columns():
    random, classes = np.random.default_rng(0), np.arange(600) % 6
    points = random.normal(size=(6, 64))[classes] + random.normal(size=(600, 64))
    assert adjusted_rand_score(classes, suggested_labels(points)) > 0.9


@pytest.mark.parametrize("metric", [Minkowski(1), Minkowski(3), Minkowski(500), "great_circle"])
def test_the_suggestion_is_in_the_metric(metric):
    points, classes = sample("moons")
    labels = run(dbscan(points, suggest_eps(points, 5, metric=metric), 5, metric=metric)).labels
    assert adjusted_rand_score(classes, labels) > 0.95


def test_the_page_opens_on_the_librarys_eps_with_border_and_noise_points():
    page = ALGORITHMS["dbscan"]
    table = make_sample(page.opens_on["sample"], 500, page.opens_on["noise"], page.opens_on["sample_seed"])
    points = table[["x", "y"]].to_numpy()
    eps = page.complete(cloud_of(points), {})["eps"]
    assert eps == suggest_eps(points, 5)
    result = run(dbscan(points, eps, 5))
    assert adjusted_rand_score(table["class"], result.labels) > 0.9
    assert min(np.sum(result.labels < 0), np.sum(~result.core & (result.labels >= 0))) >= 5


def test_the_suggestion_carries_over_from_a_sample_of_large_data():
    points, classes = sample("rings", 40_000)
    assert adjusted_rand_score(classes, suggested_labels(points)) > 0.95


def test_the_suggestion_keeps_many_touching_clusters_apart():
    classes = np.arange(64_000) % 64
    points = np.column_stack(np.divmod(classes, 8)) + np.random.default_rng(0).normal(0, 0.2, (64_000, 2))
    assert adjusted_rand_score(classes, suggested_labels(points)) > 0.3


def test_the_suggestion_does_not_break_up_even_scatter():
    for seed in range(5):
        assert np.mean(suggested_labels(sample("uniform", seed=seed)[0]) == 0) > 0.9


@pytest.mark.parametrize("points", [sample("moons")[0], TENTHS])
def test_the_suggestion_follows_the_unit_and_ignores_a_shift(points):
    eps = suggest_eps(points, 5)
    assert suggest_eps(points * 1e-20, 5) == pytest.approx(eps * 1e-20, abs=0, rel=1e-6)
    assert suggest_eps(points + 1.7e9, 5) == pytest.approx(eps, rel=1e-4)


@pytest.mark.parametrize("min_pts", [1, 2, 5, 10**30])
@pytest.mark.parametrize(
    "points", [[7], [0, 0], [0, 1], [0, 0, 0, 1, 1, 1, 2, 2], [0] * 12_000 + [1], [*range(50), 1e15]]
)
def test_the_suggestion_is_always_positive(points, min_pts):
    assert 0 < suggest_eps(points, min_pts) < np.inf
    assert not densities_differ(points)


@pytest.mark.parametrize("name", SHAPES)
def test_densities_differ_in_one_sample_only(name):
    for size, seed in [(5000, 0), *((500, seed) for seed in range(21))]:
        assert densities_differ(sample(name, size, seed)[0]) == (name == "unequal_density")


def test_densities_may_differ_widely_and_still_suit_one_eps():
    assert not densities_differ(np.vstack([SCATTER, 10 * SCATTER + 200]))
    assert not densities_differ(np.vstack([SCATTER / 50 + 1, SCATTER / 50 + 2, TENTHS]))


@pytest.mark.parametrize("function", [k_distances, suggest_eps])
@pytest.mark.parametrize(("points", "min_pts"), [([], 5), ([1, np.nan], 5), ([1, 2], 0), ([1, 2], 1.5)])
def test_bad_input(function, points, min_pts):
    with pytest.raises(InputError):
        function(points, min_pts)
