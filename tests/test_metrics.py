"""The validity indices, against published values, scikit-learn and brute force."""

import math
import subprocess
import sys
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist
from sklearn import metrics as peer

from clustering import GreatCircle, InputError, MinkovDM, Minkowski, kmeans, metrics, run
from clustering.data.samples import watermelon
from clustering.metrics import estimates, score_all, silhouette_profile

INTERNAL = {
    "sse": metrics.sse,
    "silhouette": metrics.silhouette,
    "davies_bouldin": metrics.davies_bouldin,
    "davies_bouldin_pairwise": lambda points, labels: metrics.davies_bouldin(points, labels, "pairwise"),
    "dunn": metrics.dunn,
    "calinski_harabasz": metrics.calinski_harabasz,
}
EXTERNAL = {name: getattr(metrics, name) for name in ("jaccard", "fowlkes_mallows", "rand", "adjusted_rand")}
COMPARING = INTERNAL.keys() - {"sse"}


def on_line(*xs):
    return [[x, 0] for x in xs]


def clustered(n, k, d=2, seed=0):
    points = np.random.default_rng(seed).normal(size=(n, d))
    return points, KDTree(points[:k]).query(points)[1]


def one_by_one(indices, *arguments):
    return {name: index(*arguments) for name, index in indices.items()}


def values_of(result):
    return {name: score.value for name, score in result.scores.items()}


def reasons_of(result):
    return {name: score.undefined_because for name, score in result.scores.items() if score.undefined_because}


def brute_dunn(distances, labels):
    together = labels[:, None] == labels
    return distances[~together].min() / distances[together].max()


def brute_force(points, labels):
    groups = [points[labels == label] for label in np.unique(labels)]
    centers = np.array([group.mean(axis=0) for group in groups])
    gaps = cdist(centers, centers) + np.diag(np.full(len(groups), np.inf))
    scatters = np.array(
        [cdist(group, group).sum() / max(len(group) * (len(group) - 1), 1) for group in groups]
    )
    return {
        "sse": sum(((group - group.mean(axis=0)) ** 2).sum() for group in groups),
        "silhouette": peer.silhouette_score(points, labels),
        "davies_bouldin": peer.davies_bouldin_score(points, labels),
        "davies_bouldin_pairwise": ((scatters[:, None] + scatters) / gaps).max(axis=1).mean(),
        "dunn": brute_dunn(cdist(points, points), labels),
        "calinski_harabasz": peer.calinski_harabasz_score(points, labels),
    }


def test_watermelon():
    table = watermelon()
    points = table[["density", "sugar"]]
    labels = run(kmeans(points, 3, init=points.to_numpy()[[5, 11, 23]])).labels
    published = {
        "sse": 0.41256725,
        "silhouette": 0.398592,
        "davies_bouldin": 0.836373,
        "davies_bouldin_pairwise": 1.205310,
        "dunn": 0.177140,
        "jaccard": 0.430894,
        "fowlkes_mallows": 0.616821,
        "rand": 0.678161,
        "adjusted_rand": 0.352513,
    }
    alone = one_by_one(INTERNAL, points, labels) | one_by_one(EXTERNAL, labels, table["good"])
    assert {name: alone[name] for name in published} == approx(published, abs=5e-7)
    assert {type(value) for value in alone.values()} == {float}
    result = score_all(points, labels, table["good"])
    assert values_of(result) == approx(alone)
    assert result.pair_counts == metrics.pair_counts(labels, table["good"]) == (106, 32, 108, 189)
    lower = {name for name, score in result.scores.items() if score.better == "lower"}
    assert lower == {"sse", "davies_bouldin", "davies_bouldin_pairwise"}
    assert {(score.estimated_from, score.undefined_because) for score in result.scores.values()} == {
        (None, None)
    }


@pytest.mark.parametrize(
    ("n", "k", "d"), [(5, 2, 1), (300, 150, 3), (400, 6, 12), (2600, 2, 2), (2200, 40, 2)]
)
def test_internal_indices_agree_with_brute_force(n, k, d):
    points, labels = clustered(n, k, d)
    expected = approx(brute_force(points, labels), rel=1e-6)
    assert one_by_one(INTERNAL, points, labels) == expected
    assert values_of(score_all(points, labels)) == expected
    assert metrics.silhouettes(points, labels) == approx(peer.silhouette_samples(points, labels), abs=1e-7)


def test_shift_unit_and_names_of_clusters_change_nothing():
    points, labels = clustered(500, 5)
    points = np.round(points * 1024) / 1024  # so that the shift itself rounds nothing
    expected = one_by_one(INTERNAL, points, labels)
    assert one_by_one(INTERNAL, points + 2.0**40, 10**12 - 7 * labels) == approx(expected, rel=1e-11)
    for unit in (1e-40, 1e40):
        scaled = approx(expected | {"sse": expected["sse"] * unit**2}, rel=1e-11, abs=0)
        assert one_by_one(INTERNAL, points * unit, labels) == scaled


@pytest.mark.parametrize(
    ("metric", "oracle"),
    [
        ("manhattan", lambda points: cdist(points, points, "cityblock")),
        ("chebyshev", lambda points: cdist(points, points, "chebyshev")),
        (Minkowski(3, (1, 4)), lambda points: cdist(points, points, "minkowski", p=3, w=(1, 4))),
        (GreatCircle(), lambda points: peer.pairwise.haversine_distances(np.radians(points))),
    ],
)
def test_other_metrics(metric, oracle, monkeypatch):
    points, labels = clustered(700, 5)
    points *= 20
    distances = oracle(points)
    silhouettes = peer.silhouette_samples(distances, labels, metric="precomputed")
    assert metrics.silhouettes(points, labels, metric=metric) == approx(silhouettes)
    assert metrics.dunn(points, labels, metric=metric) == approx(brute_dunn(distances, labels))
    exact = values_of(score_all(points, labels, metric=metric))
    assert (exact["silhouette"], exact["dunn"]) == approx((silhouettes.mean(), brute_dunn(distances, labels)))
    if isinstance(metric, str):
        assert exact["davies_bouldin_pairwise"] == approx(metrics.davies_bouldin(points, labels, "pairwise"))
    monkeypatch.setattr(estimates, "EXACT_POINTS", 0)  # the way for large data, with a sample of every point
    assert values_of(score_all(points, labels, metric=metric)) == approx(exact)


def test_a_table_with_categories_is_scored_by_its_metric():
    table = pd.DataFrame({"x": [0.0, 1, 10, 11], "kind": list("aabb"), "class": list("ppqq")})
    placed = [[0, 1, 0], [1, 1, 0], [10, 0, 1], [11, 0, 1]]
    result = score_all(table, [0, 0, 1, 1], metric=MinkovDM("class"))
    assert values_of(result) == approx(one_by_one(INTERNAL, placed, [0, 0, 1, 1]))


@pytest.mark.parametrize("seed", range(12))
def test_dunn_finds_the_extremes_among_ties_rings_and_mixed_labels(seed):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, 7, 600)
    ring = np.column_stack([np.cos(angles), np.sin(angles)])
    grid = rng.permutation(np.indices((25, 24)).reshape(2, -1).T)
    points = (ring, grid, rng.lognormal(size=(600, 3)))[seed % 3]
    labels = rng.integers(2 + 20 * seed, size=600) if seed % 2 else (points[:, 0] > points[:, 1]).astype(int)
    assert metrics.dunn(points, labels) == approx(brute_dunn(cdist(points, points), labels))


def test_noise_is_left_out_of_the_internal_indices():
    points, labels = on_line(-50, 0, 1, 10, 11, 60), [-1, 0, 0, 1, 1, -1]
    assert metrics.silhouette(points, labels) == approx(0.899749, abs=5e-7)
    assert metrics.noise_share(labels) == score_all(points, labels).noise_share == approx(1 / 3)
    assert one_by_one(INTERNAL, points, labels) == one_by_one(INTERNAL, points[1:-1], labels[1:-1])
    assert np.flatnonzero(np.isnan(metrics.silhouettes(points, labels))).tolist() == [0, 5]


@pytest.mark.parametrize(("shift", "unit"), [(0, 1), (0.1, 0.3), (1.7e9, 0.1)])
def test_davies_bouldin_is_infinite_for_clusters_with_one_centre(shift, unit):
    points, labels = np.array([[1, 0], [-1, 0], [0, 5], [0, -5]]) * unit + shift, [0, 0, 1, 1]
    assert metrics.davies_bouldin(points, labels) == math.inf
    assert metrics.davies_bouldin(points, labels, scatter="pairwise") == math.inf
    forms = ["davies_bouldin", "davies_bouldin_pairwise"]
    assert reasons_of(score_all(points, labels)) == dict.fromkeys(forms, "same_centres")


@pytest.mark.parametrize(
    ("xs", "labels", "undefined", "reason"),
    [
        ((0, 1, 2), [-1, -1, -1], INTERNAL, "all_noise"),
        ((0, 1, 2), [4, 4, -1], COMPARING, "one_cluster"),
        ((0,), [0], COMPARING, "one_cluster"),
        ((0, 1, 2), [0, 1, 2], COMPARING, "only_singletons"),
        ((3, 3, 3), [0, 0, 1], COMPARING, "same_points"),
        ((0.1, 0.1, 0.1, 2), [0, 0, 0, 1], {"dunn", "calinski_harabasz"}, "no_spread"),
    ],
)
def test_an_undefined_internal_index_is_not_finite_and_says_why(xs, labels, undefined, reason):
    alone, result = one_by_one(INTERNAL, on_line(*xs), labels), score_all(on_line(*xs), labels)
    assert {name for name, value in alone.items() if not math.isfinite(value)} == set(undefined)
    assert values_of(result) == approx(alone, nan_ok=True)
    assert reasons_of(result) == dict.fromkeys(undefined, reason)
    profile = silhouette_profile(on_line(*xs), labels)
    assert profile.undefined_because == result.scores["silhouette"].undefined_because


@pytest.mark.parametrize(
    ("labels", "reference", "undefined", "reason"),
    [
        ([0], ["a"], EXTERNAL, "no_pairs"),
        ([0, 1], [None, None], EXTERNAL, "no_pairs"),
        ([-1, -1, -1], list("aab"), {"fowlkes_mallows"}, "all_noise"),
        ([0, 1, 2], list("abc"), EXTERNAL.keys() - {"rand"}, "only_singletons"),
        ([0, 0, 1], list("abc"), {"fowlkes_mallows"}, "unique_classes"),
        ([0, 0, 0], list("aaa"), {"adjusted_rand"}, "one_cluster"),
    ],
)
def test_an_undefined_external_index_is_nan_and_says_why(labels, reference, undefined, reason):
    result = score_all(np.empty((len(labels), 0)), labels, reference)
    assert result.scores.keys() == EXTERNAL.keys()
    assert {name for name, index in EXTERNAL.items() if math.isnan(index(labels, reference))} == set(
        undefined
    )
    assert reasons_of(result) == dict.fromkeys(undefined, reason)


def test_noise_is_apart_from_everything_but_a_class_called_minus_one_is_a_class():
    labels, reference = np.random.default_rng(0).integers(-1, 3, size=(2, 60))
    kinds = [
        (labels[i] == labels[j] != -1, reference[i] == reference[j]) for i, j in combinations(range(60), 2)
    ]
    expected = [kinds.count(kind) for kind in [(True, True), (True, False), (False, True), (False, False)]]
    assert list(metrics.pair_counts(labels, reference)) == expected


@pytest.mark.parametrize("k", [2, 100_000])
def test_external_indices_at_a_million_points(k):
    rng = np.random.default_rng(0)
    labels = rng.integers(k, size=1_000_000)
    reference = np.where(rng.random(len(labels)) < 0.7, labels, rng.integers(k, size=len(labels)))
    (d, b), (c, a) = peer.cluster.pair_confusion_matrix(reference, labels) // 2
    pairs = metrics.pair_counts(labels, reference)
    assert pairs == (a, b, c, d)
    assert pairs.adjusted_rand() == approx(peer.adjusted_rand_score(reference, labels))
    assert pairs.fowlkes_mallows() == approx(a / math.sqrt(a + b) / math.sqrt(a + c))


def test_adjusted_rand_can_be_negative():
    assert metrics.adjusted_rand([0, 0, 1, 1], [0, 1, 0, 1]) == -0.5


@pytest.mark.parametrize(
    "reference",
    [
        ["b", "a", None, "b", "a"],
        ["b", "a", math.nan, "b", "a"],
        ["b", 1, pd.NA, "b", 1],
        np.array([2.5, 1, np.nan, 2.5, 1]),
        pd.Series(["b", "a", None, "b", "a"], index=[9, 8, 7, 6, 5]),
        pd.Series(["b", "a", None, "b", "a"], dtype="category"),
        pd.Series([2, 1, None, 2, 1], dtype="Int64"),
    ],
)
def test_contingency_leaves_out_a_missing_class(reference):
    table = metrics.contingency([5, 5, 5, -1, 2], reference)
    assert table.clusters.tolist() == [-1, 2, 5]
    assert table.classes.tolist() == [list(reference)[1], next(iter(reference))]
    assert table.dense().tolist() == [[0, 1], [1, 0], [1, 1]]
    assert table.pair_counts() == (0, 1, 2, 3)


def test_the_profile_is_sorted_for_plotting():
    points, labels = clustered(200, 4)
    labels = np.where(labels == 0, -1, labels * 2)
    profile = silhouette_profile(points, labels, metric="manhattan")
    assert sorted(profile.rows) == np.flatnonzero(labels != -1).tolist()
    assert np.array_equal(profile.labels, labels[profile.rows])
    assert np.array_equal(
        profile.values, metrics.silhouettes(points, labels, metric="manhattan")[profile.rows]
    )
    bars = list(zip(profile.labels, -profile.values, strict=True))
    assert bars == sorted(bars)


@pytest.mark.parametrize(("k", "sampled_forms"), [(2, 1), (300, 0), (12_000, 2)])
def test_estimates_are_close_repeatable_and_declared(k, sampled_forms):
    points, labels = clustered(20_000, k)
    order = np.argsort(points[:, 0])  # sorted rows would expose a sample that is not spread over them
    points, labels = points[order], labels[order]
    result, exact = score_all(points, labels), one_by_one(INTERNAL, points, labels)
    for name, score in result.scores.items():
        assert score.value == approx(exact[name], rel=0.04 if score.estimated_from else 1e-9), name
    assert sum(bool(score.estimated_from) for score in result.scores.values()) == 1 + sampled_forms
    profile, silhouette = silhouette_profile(points, labels), result.scores["silhouette"]
    assert profile.values.mean() == approx(silhouette.value)
    assert profile.estimated_from == silhouette.estimated_from == len(set(profile.rows))


def test_a_small_budget_gives_fewer_true_silhouettes_and_a_dunn_that_is_too_high(monkeypatch):
    monkeypatch.setattr(estimates, "BUDGET", 600_000)
    monkeypatch.setattr(estimates, "WANTED_PROBES", 1)
    points, labels = clustered(10_500, 20, d=6)
    profile = silhouette_profile(points, labels)
    assert 0 < len(profile.rows) < 100
    assert profile.values == approx(metrics.silhouettes(points, labels)[profile.rows])
    dunn = score_all(points, labels).scores["dunn"]
    assert dunn.estimated_from == approx(estimates.EXACT_POINTS / 2, abs=4)
    assert metrics.dunn(points, labels) <= dunn.value < math.inf


def test_wide_data_is_estimated_sooner_and_from_enough_points():
    rng = np.random.default_rng(0)
    labels = rng.integers(4, size=3500)
    points = rng.normal(size=(3500, 800)) + rng.normal(size=(4, 800))[labels]
    profile = silhouette_profile(points, labels)
    assert profile.estimated_from > 200
    assert profile.values.mean() == approx(peer.silhouette_score(points, labels), abs=0.005)


def test_a_sampled_dunn_never_misses_the_only_other_cluster(monkeypatch):
    monkeypatch.setattr(estimates, "MOST_SEARCHED", 0)
    monkeypatch.setattr(estimates, "EXACT_POINTS", 6)
    points, labels = clustered(10_500, 1)
    labels[77] = 1
    dunn = score_all(points, labels).scores["dunn"]
    assert dunn.estimated_from < 10
    assert metrics.dunn(points, labels) <= dunn.value < math.inf


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: metrics.sse(on_line(0, 1), [0]), "not 1 and 2"),
        (lambda: metrics.rand([0, 1], [0]), "not 2 and 1"),
        (lambda: score_all([[], []], [0]), "not 1 and 2"),
        (lambda: metrics.noise_share([]), "empty"),
        (lambda: metrics.noise_share([0, math.nan]), "row 2"),
        (lambda: metrics.noise_share([[0, 1]]), "flat list"),
        (lambda: metrics.rand([0, 1], [[0], [1, 2]]), "flat list"),
        (lambda: metrics.rand([0, 1], None), "flat list"),
        (lambda: metrics.silhouette(on_line(0, math.inf), [0, 1]), "row 2"),
        (lambda: metrics.dunn(on_line(0, 1), [0, 1], metric="cosine"), "euclidean"),
        (lambda: metrics.davies_bouldin(on_line(0, 1), [0, 1], scatter="mean"), "pairwise"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_importing_does_not_load_pandas_or_scipy_modules():
    code = (
        "import sys, clustering.metrics; print({'pandas', 'scipy.spatial', 'scipy.sparse'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
