"""The metrics, and the kernel that measures in them, against SciPy, scikit-learn and the book's formulas."""

import math
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

from clustering import GreatCircle, InputError, MinkovDM, Minkowski, vdm
from clustering.algorithms.dbscan.eps import KDistances
from clustering.distances.metric import EARTH_RADIUS_KM, as_space
from clustering.distances.space import fill_distances
from clustering.distances.vdm import MOST_CATEGORIES, MOST_CLASSES, class_counts

DEGREE_KM = EARTH_RADIUS_KM * math.pi / 180
POINTS = np.random.default_rng(0).normal(size=(60, 3))
PLACES = np.random.default_rng(1).uniform((-90, -180), (90, 360), (60, 2))


def matrix(points, metric):
    space = as_space(points, metric)
    distances = np.empty((len(points), len(points)))
    for place, out in zip(space.columns.T.copy(), distances, strict=True):
        fill_distances(space, place, 0, out)
    return distances


def mixed_table():
    rng = np.random.default_rng(2)
    columns = {"size": rng.random(40), "legs": rng.integers(4, size=40), "tame": rng.random(40) < 0.5}
    return pd.DataFrame(columns | {"hue": rng.choice(list("rgb"), 40), "kind": rng.choice(list("xyz"), 40)})


def naive_vdm(values, classes, a, b, p):
    rows = list(zip(values, classes, strict=True))
    m_a, m_b = list(values).count(a), list(values).count(b)
    return sum(abs(rows.count((a, i)) / m_a - rows.count((b, i)) / m_b) ** p for i in set(classes))


@pytest.mark.parametrize("weights", [None, [1, 4, 0.25], (0, 2, 1), np.array([3, 0, 0])])
@pytest.mark.parametrize("p", [1, 1.5, 2, 3, 40, math.inf])
def test_minkowski_equals_scipys(p, weights):
    expected = cdist(POINTS, POINTS, "minkowski", p=p, w=weights)
    np.testing.assert_allclose(matrix(POINTS, Minkowski(p, weights)), expected, atol=1e-14)


@pytest.mark.parametrize("name", ["euclidean", "manhattan", "chebyshev"])
def test_named_metrics(name):
    expected = cdist(POINTS, POINTS, name.replace("manhattan", "cityblock"))
    np.testing.assert_allclose(matrix(POINTS, name), expected)


@pytest.mark.parametrize("unit", [1e-50, 1, 1e50])
def test_a_high_power_stays_in_range(unit):
    exact = float((Decimal(1000) ** 900 + Decimal(999) ** 900) ** (1 / Decimal(900)))
    assert matrix(np.array([(0, 0), (1000, 999)]) * unit, Minkowski(900))[0, 1] / unit == pytest.approx(exact)


@pytest.mark.parametrize("p", [1, 2, 3, math.inf])
def test_a_run_of_points_far_from_the_origin(p):
    grid = np.round(POINTS * 8) / 8
    space, out = as_space(grid + 1.7e9, Minkowski(p)), np.full(7, np.nan)
    fill_distances(space, space.columns[:, 0].copy(), 20, out)
    np.testing.assert_allclose(out, cdist(grid[:1], grid[20:27], "minkowski", p=p)[0], rtol=1e-14)


def test_great_circle_equals_scikit_learns_in_either_column_order():
    expected = EARTH_RADIUS_KM * haversine_distances(np.radians(PLACES))
    np.testing.assert_allclose(matrix(PLACES, "great_circle"), expected)
    np.testing.assert_allclose(matrix(PLACES[:, ::-1], GreatCircle(latitude=1)), expected)


@pytest.mark.parametrize(
    ("a", "b", "degrees"),
    [
        ((8, 33), (8, 33), 0),
        ((8, 180), (8, -180), 0),
        ((8, 350), (8, -10), 0),
        ((90, 10), (90, -75), 0),
        ((0, 179.5), (0, -179.5), 1),
        ((-89, 0), (-89, 180), 2),
        ((8, 33), (-8, -147), 180),
        ((45, 7), (45.0000001, 7), 1e-7),
    ],
)
def test_great_circle_hard_cases(a, b, degrees):
    assert matrix([a, b], "great_circle")[0, 1] == pytest.approx(degrees * DEGREE_KM, rel=1e-6, abs=0)


def test_straight_and_measured_undo_each_other():
    globe = as_space(PLACES, "great_circle")
    assert globe.straight(60 * DEGREE_KM) == pytest.approx(EARTH_RADIUS_KM)
    assert globe.straight(1e9) == 2 * EARTH_RADIUS_KM
    assert globe.measured(np.array([globe.straight(1234.5)])) == pytest.approx([1234.5])


@pytest.mark.parametrize("k", [1, 5, 100])
@pytest.mark.parametrize(
    ("points", "metric"),
    [
        (PLACES, "great_circle"),
        (POINTS, Minkowski(1, (1, 4, 0))),
        (POINTS, "chebyshev"),
        (POINTS * 1e40, Minkowski(16)),
        (POINTS * 1e-40, Minkowski(17)),
        (POINTS, Minkowski(2000)),
    ],
)
def test_k_distances_are_in_the_metric(points, metric, k):
    expected = np.sort(matrix(points, metric))[:, min(k, len(points)) - 1]
    np.testing.assert_allclose(KDistances(as_space(points, metric)).at(k), expected)


@pytest.mark.parametrize("p", [1, 2, 3.5])
def test_vdm_is_the_books_formula(p):
    hue, kind = mixed_table()["hue"], mixed_table()["kind"]
    table = vdm(hue, kind, p)
    assert list(table.index) == list(table.columns) == list(hue.unique())
    expected = [[naive_vdm(hue, kind, a, b, p) for b in table.columns] for a in table.index]
    np.testing.assert_allclose(table, expected)


@pytest.mark.parametrize("p", [1, 2, 3.5])
def test_minkovdm_is_the_books_formula(p):
    table = mixed_table().set_axis(range(80, 0, -2))
    expected = cdist(table[["size", "legs"]], table[["size", "legs"]], "minkowski", p=p) ** p
    for values in (table["tame"], table["hue"]):
        terms = {(a, b): naive_vdm(values, table["kind"], a, b, p) for a in set(values) for b in set(values)}
        expected += [[terms[a, b] for b in values] for a in values]
    np.testing.assert_allclose(matrix(table, MinkovDM("kind", p)), expected ** (1 / p))


@pytest.mark.parametrize("dtype", [object, "str", "category"])
def test_a_gap_is_a_category_but_not_a_class(dtype):
    values = pd.Series(["a", None, "a", np.nan, "b", "a"], dtype=dtype)
    classes = pd.Series(["x", "y", "y", "y", "x", None], dtype=dtype)
    assert class_counts(values, classes).to_numpy().tolist() == [[1, 1], [0, 2], [1, 0]]
    table = pd.DataFrame({"value": values, "class": classes})
    assert matrix(table, MinkovDM("class", 1))[1].tolist() == [1, 0, 1, 0, 2, 1]


@pytest.mark.parametrize(
    ("points", "metric", "message"),
    [
        (POINTS, "cosine", "metric"),
        (POINTS, None, "metric"),
        *((POINTS, Minkowski(p), "p must") for p in (0.5, math.nan, "2")),
        *(
            (POINTS, Minkowski(2, weights), "weights")
            for weights in (2, "abc", [], [1, 2], [0, 0, 0], [1, -1, 1], [1, math.inf, 1], [[1, 2], 1, 1])
        ),
        (POINTS, "great_circle", "degrees"),
        ([(90.001, 0)], "great_circle", "degrees"),
        ([(0, -361)], "great_circle", "degrees"),
        (PLACES, GreatCircle(latitude=2), "degrees"),
        (POINTS, MinkovDM("kind"), "class column"),
        (mixed_table(), MinkovDM("absent"), "class column"),
        (mixed_table(), MinkovDM(["kind"]), "class column"),
        (mixed_table()[["kind"]], MinkovDM("kind"), "class column"),
        (mixed_table()[["hue", "kind", "kind"]], MinkovDM("kind"), "class column"),
        (mixed_table().assign(size=np.nan), MinkovDM("kind"), "row 1"),
    ],
)
def test_bad_metrics_are_named(points, metric, message):
    with pytest.raises(InputError, match=message):
        as_space(points, metric)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([1, 2], [1]), "class column"),
        (([], []), "class column"),
        ((POINTS, POINTS), "class column"),
        (([1, 2], [1, 2], math.inf), "finite"),
        (([0] * (MOST_CLASSES + 1), range(MOST_CLASSES + 1)), "classes"),
        ((range(MOST_CATEGORIES + 1), [0] * (MOST_CATEGORIES + 1)), "categories"),
    ],
)
def test_bad_vdm_input_is_named(arguments, message):
    with pytest.raises(InputError, match=message):
        vdm(*arguments)
