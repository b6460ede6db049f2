"""k-modes and k-prototypes, against exact arithmetic and the kmodes package."""

from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from kmodes.kmodes import KModes
from kmodes.kprototypes import KPrototypes
from kmodes.util.dissim import matching_dissim
from kmodes.util.init_methods import init_cao

import clustering as cl
from clustering.algorithms.kmodes.algorithm import Assigned, BestKept, Partition, Reseeded, Started, Stopped
from clustering.algorithms.kmodes.starts import STARTS

MIXED = [(1, "a"), (2, "a"), (3, "a"), (100, "a")]


def steps_of(generator, kind):
    seen = []
    result = cl.run(generator, seen.append)
    return [step for step in seen if isinstance(step, kind)], result


def tied_rows(seed, size, numbers):
    """Small whole numbers and few categories, so that ties and empty clusters are common."""
    rng = np.random.default_rng(seed)
    return [
        (*rng.integers(0, 4, numbers).tolist(), *rng.choice(list("abc"), 3).tolist()) for _ in range(size)
    ]


def planted(seed, size=200, k=3):
    rng = np.random.default_rng(seed)
    groups = np.arange(size) % k
    codes = np.where(rng.random((size, 12)) < 0.15, rng.integers(0, k, (size, 12)), groups[:, None])
    return rng.normal(size=(size, 2)) + 2 * groups[:, None], codes


def on_paper(rows, centers, numbers, gamma):
    """The whole algorithm in fractions. `min` and `max` give ties to the first."""
    centers, previous, k = list(centers), None, len(centers)
    columns = list(zip(*rows, strict=True))

    def unlike(row, center):
        pairs = list(zip(row, center, strict=True))
        return sum((a - b) ** 2 for a, b in pairs[:numbers]) + gamma * sum(a != b for a, b in pairs[numbers:])

    while True:
        table = [[unlike(row, center) for center in centers] for row in rows]
        labels, costs = [each.index(min(each)) for each in table], [min(each) for each in table]
        if labels == previous:
            return labels, centers, sum(costs)
        for empty in sorted(set(range(k)) - set(labels)):
            movable = [row for row, label in enumerate(labels) if labels.count(label) > 1]
            labels[max(movable, key=costs.__getitem__)] = empty
        for cluster in range(k):
            own = [[v for v, label in zip(each, labels, strict=True) if label == cluster] for each in columns]
            means = [Fraction(sum(values), len(values)) for values in own[:numbers]]
            modes = [max(columns[at], key=Counter(own[at]).__getitem__) for at in range(numbers, len(own))]
            centers[cluster] = (*means, *modes)
        previous = labels


@pytest.mark.parametrize("seed", range(12))
def test_kmodes_is_as_on_paper(seed):
    rows = tied_rows(seed, 600 if seed == 0 else 30, numbers=0)
    start = rows[:5] + rows[:1]
    labels, centers, cost = on_paper(rows, start, 0, 1)
    result = cl.run(cl.kmodes(rows, 6, init=start))
    assert (result.labels.tolist(), result.cost) == (labels, cost)
    assert list(map(tuple, result.centers)) == centers


@pytest.mark.parametrize("gamma", [0, 1, Fraction(1, 2), None])
@pytest.mark.parametrize("seed", range(8))
def test_kprototypes_is_as_on_paper_in_any_unit(seed, gamma):
    rows = tied_rows(seed, 24, numbers=2)
    columns = np.array([row[:2] for row in rows], dtype=object).T * Fraction(1)
    exact = (
        sum(((each - each.sum() / 24) ** 2).sum() / 24 for each in columns) / 4 if gamma is None else gamma
    )
    labels, _, cost = on_paper(rows, rows[:4] + rows[:1], 2, exact)
    for unit, shift in [(1, 0), (0.1, -37.3), (0.1, 1.7e9), (3e12, 1e13)]:
        moved = [(x * unit + shift, y * unit + shift, *rest) for x, y, *rest in rows]
        scaled = None if gamma is None else gamma * unit**2
        result = cl.run(cl.kprototypes(moved, 5, gamma=scaled, init=moved[:4] + moved[:1]))
        assert result.labels.tolist() == labels
        assert result.cost == pytest.approx(float(cost) * unit**2, rel=1e-4)


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.1, 1.7e9), (0.3, 1.7e9), (0.7, 1.7e9), (1e-9, 0)])
@pytest.mark.parametrize("order", [1, -1])
def test_a_tie_between_a_distance_and_the_default_gamma_survives_rounding(unit, shift, order):
    # Both variances are 2, so γ is 1, and row 2 is as unlike row 0 as row 1. The shift rounds γ alone.
    places = zip([0, 1, 0, 2, -2, -1, 2, -2, 0], [0, 0, 0, 3, -3, 0, 0, 0, 0], "baaaaaaaa", strict=True)
    rows = [(x * unit, y * unit + shift, kind) for x, y, kind in places]
    steps, _ = steps_of(cl.kprototypes(rows, 2, init=rows[:2][::order]), Assigned)
    assert steps[0].labels[2] == 0


@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_the_kmodes_package(seed):
    numbers, codes = planted(seed)
    peer = KModes(3, init=codes[:3], n_init=1).fit(codes)
    result = cl.run(cl.kmodes(codes, 3, init=codes[:3]))
    assert (result.labels.tolist(), result.cost) == (peer.labels_.tolist(), peer.cost_)
    assert result.centers.tolist() == peer.cluster_centroids_.tolist()

    table, categorical = np.hstack([numbers, codes]), list(range(2, 14))
    peer = KPrototypes(3, init=[numbers[:3], codes[:3]], n_init=1, gamma=0.8).fit(
        table, categorical=categorical
    )
    result = cl.run(cl.kprototypes(table, 3, gamma=0.8, categorical=categorical, init=table[:3]))
    assert result.labels.tolist() == peer.labels_.tolist()
    assert result.cost == pytest.approx(peer.cost_)
    np.testing.assert_allclose(result.centers.astype(float), peer.cluster_centroids_)


def test_caos_start_is_the_packages():
    codes = np.random.default_rng(0).integers(0, 4, (128, 8))  # powers of two keep the peer's densities exact
    (started,), _ = steps_of(cl.kmodes(codes, 6), Started)
    assert started.centers.tolist() == init_cao(codes, 6, matching_dissim).tolist()


def test_a_gamma_of_zero_is_kmeans_and_a_huge_one_is_kmodes():
    numbers, codes = planted(0)
    table = pd.DataFrame(codes).astype(str).assign(x=numbers[:, 0], y=numbers[:, 1])
    light, heavy = (cl.run(cl.kprototypes(table, 3, gamma=gamma, init="first")) for gamma in (0, 1e9))
    assert light.labels.tolist() == cl.run(cl.kmeans(numbers, 3, init="first")).labels.tolist()
    assert heavy.cost // 1e9 == cl.run(cl.kmodes(codes, 3, init="first")).cost


@pytest.mark.parametrize("init", STARTS)
@pytest.mark.parametrize("seed", range(4))
def test_starts_are_distinct_rows_though_the_categories_repeat(init, seed):
    (started,), result = steps_of(cl.kprototypes(MIXED * 3, 3, init=init, seed=seed), Started)
    assert len(set(map(tuple, started.centers)) & set(MIXED)) == 3
    assert set(result.labels) == {0, 1, 2}


def test_the_default_gamma_is_half_the_mean_variance_or_one():
    assert cl.run(cl.kprototypes([(0, 0, "a"), (2, 6, "b")], 1)).gamma == (1 + 9) / 2 / 2
    result = cl.run(cl.kprototypes([(0.1, "a"), (0.1, "b"), (0.1, "a")], 2))
    assert (result.gamma, result.cost) == (1, 0)


def test_every_spelling_of_a_gap_is_one_category_of_its_own():
    result = cl.run(cl.kmodes([None, "None", float("nan"), pd.NA, "None"], 2, init=[None, "None"]))
    assert (result.labels.tolist(), result.centers.tolist()) == ([0, 1, 0, 0, 1], [[None], ["None"]])


@pytest.mark.parametrize("dtype", [object, "str", "string", "category"])
def test_centres_keep_the_tables_values_and_order(dtype):
    kinds = pd.Series(["z", "z", None, None], dtype=dtype)
    table = pd.DataFrame({"kind": kinds, "x": [1, 2, 9, 10], "ripe": [True, True, False, False], "zip": 7})
    before = table.copy()
    result = cl.run(cl.kprototypes(table, 2, categorical=["kind", "ripe", 3], init="first"))
    assert repr(result.centers.tolist()) == "[['z', 1.5, True, 7], [None, 9.5, False, 7]]"
    assert cl.run(cl.kprototypes(table, 2, init=result.centers)).labels.tolist() == [0, 0, 1, 1]
    pd.testing.assert_frame_equal(table, before)


def test_takes_frames_arrays_and_rows_alike():
    rows = tied_rows(0, 40, numbers=1)
    expected = cl.run(cl.kprototypes(rows, 3)).labels.tolist()
    for table in (pd.DataFrame(rows, index=[0] * 40), np.array(rows, dtype=object), np.array(rows)):
        assert cl.run(cl.kprototypes(table, 3, categorical=[1, 2, 3])).labels.tolist() == expected


def test_more_clusters_and_categories_than_a_byte_holds():
    result = cl.run(cl.kmodes(np.arange(300), 300))
    assert (len(set(result.labels)), result.cost) == (300, 0)


@pytest.mark.parametrize("max_iter", [1, 100])
@pytest.mark.parametrize("seed", range(6))
def test_steps_are_true_and_the_cost_never_rises(seed, max_iter):
    rows = np.array(tied_rows(seed, 60, numbers=1), dtype=object)
    run = cl.kprototypes(rows, 5, gamma=2, init=rows[[0] * 5], max_iter=max_iter)
    steps, result = steps_of(run, Partition)
    for step in steps:
        own = step.centers[step.labels]
        same = rows[:, 1:] == own[:, 1:]
        assert step.mismatches.tolist() == (~same).sum(axis=1).tolist()
        assert step.matches.tolist() == [same[step.labels == each].sum(axis=0).tolist() for each in range(5)]
        assert step.cost == pytest.approx(((rows[:, 0] - own[:, 0]) ** 2).sum() + 2 * (~same).sum())
    assert np.diff([step.cost for step in steps]).max() < 1e-9
    assert [step.cluster for step in steps[:5] if isinstance(step, Reseeded)] == [1, 2, 3, 4]
    assert isinstance(steps[-1], Assigned)
    assert (set(result.labels), result.converged) == (set(range(5)), max_iter > 1)


def test_restarts_after_a_fixed_start_are_drawn_and_the_best_is_kept():
    rows = tied_rows(1, 80, numbers=0)
    (*stops, best), result = steps_of(cl.kmodes(rows, 5, init="first", restarts=8), Stopped | BestKept)
    costs = [stop.cost for stop in stops]
    assert result.cost == best.cost == min(costs) < costs[0]
    assert best.restart == costs.index(min(costs)) + 1


@pytest.mark.parametrize(
    ("algorithm", "table", "options", "message"),
    [
        (cl.kmodes, [], {}, "empty"),
        (cl.kmodes, pd.DataFrame(index=[0, 1]), {}, "empty"),
        (cl.kmodes, [("a", "b"), ("c",)], {}, "same length"),
        (cl.kmodes, [("a", ["b"]), ("c", "d")], {}, "single values"),
        (cl.kmodes, "abc", {}, "rows of"),
        (cl.kmodes, ["a", "a"], {}, "Only 1 distinct row,"),
        (cl.kmodes, list("aabb"), {"k": 3}, "Only 2 distinct rows"),
        (cl.kmodes, list("abc"), {"init": ["a"]}, "2 × 1"),
        (cl.kmodes, list("abc"), {"init": ["a", "z"]}, "'z' in column 1"),
        (cl.kprototypes, [(1, "a"), (None, "b")], {}, "missing or infinite value in row 2"),
        (cl.kprototypes, [(1, "a"), (pd.NA, "b")], {}, "missing or infinite value in row 2"),
        (cl.kprototypes, [(np.inf, "a"), (1, "b")], {}, "missing or infinite value in row 1"),
        (cl.kprototypes, [(1, "a"), (1, "b")], {"gamma": 0}, "Raise γ"),
        (cl.kprototypes, MIXED, {"gamma": 1e300}, "gamma"),
        (cl.kprototypes, MIXED, {"categorical": [0]}, "Column 1 of table must hold numbers"),
        (cl.kprototypes, MIXED, {"categorical": [2]}, "no column 2"),
        (cl.kprototypes, MIXED, {"categorical": "colour"}, "no column 'colour'"),
        (cl.kprototypes, MIXED, {"categorical": [False, True]}, "no column False"),
        (cl.kprototypes, np.array(MIXED), {}, "column of numbers"),
        (cl.kprototypes, np.eye(3), {}, "column of categories"),
    ],
)
def test_bad_input_is_named(algorithm, table, options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.run(algorithm(table, **{"k": 2} | options))
