from fractions import Fraction
from itertools import combinations, pairwise

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics.pairwise import haversine_distances

import clustering as cl
from clustering.algorithms.agnes.algorithm import LINKAGES
from clustering.algorithms.agnes.page import AGNES
from clustering.data.samples import watermelon
from clustering.distances.metric import EARTH_RADIUS_KM
from tests.scenes import cloud_of, frames_saying, replay, scene_of, shapes

MELONS = watermelon().select_dtypes(float).to_numpy()
every_linkage = pytest.mark.parametrize("linkage", LINKAGES)


def scatter(size, columns=2, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(size, columns)) + rng.integers(0, 3, (size, columns)) * 3


def tree(points, **options):
    return cl.run(cl.agnes(points, 1, **options)).merges


def on_paper(points, linkage):
    """The textbook's loop on whole numbers, in exact arithmetic: Manhattan, or squared for Ward."""
    apart = cdist(points, points, "cityblock").astype(int)

    def rank(pair):
        a, b = clusters[pair[0]], clusters[pair[1]]
        block = apart[np.ix_(a, b)]
        if linkage == "single":
            return min((apart[i, j], min(i, j), max(i, j)) for i in a for j in b)
        if linkage == "ward":
            gap = points[a].sum(axis=0) * len(b) - points[b].sum(axis=0) * len(a)
            distance = Fraction(int(gap @ gap), block.size * (len(a) + len(b)))
        else:
            distance = block.max() if linkage == "complete" else Fraction(int(block.sum()), block.size)
        return distance, *sorted([min(a), min(b)])

    clusters, pairs = {row: [row] for row in range(len(points))}, []
    while len(clusters) > 1:
        pairs.append(min(combinations(clusters, 2), key=rank))
        clusters[len(points) + len(pairs) - 1] = clusters.pop(pairs[-1][0]) + clusters.pop(pairs[-1][1])
    return pairs


def test_the_watermelon_example():
    result = cl.run(cl.agnes(MELONS, 7, linkage="complete"))
    assert [(np.flatnonzero(result.labels == label) + 1).tolist() for label in range(7)] == [
        [1, 26, 29],
        [2, 3, 4, 21, 22],
        [5, 7],
        [6, 8, 10, 15, 18, 19, 20],
        [9, 13, 14, 16, 17],
        [11, 12],
        [23, 24, 25, 27, 28, 30],
    ]
    assert result.merges[23:26, 2] == pytest.approx([0.242405, 0.257018, 0.333458], abs=1e-6)


@every_linkage
@pytest.mark.parametrize(("size", "columns"), [(2, 2), (65, 2), (1500, 2), (300, 1), (400, 3), (300, 20)])
def test_the_tree_is_scipys(linkage, size, columns):
    points = scatter(size, columns)
    np.testing.assert_allclose(tree(points, linkage=linkage), hierarchy.linkage(points, linkage), rtol=1e-9)


@pytest.mark.parametrize("linkage", ["single", "complete", "average"])
def test_other_distances(linkage):
    points = scatter(300)
    for metric, distances in [
        ("manhattan", pdist(points, "cityblock")),
        ("chebyshev", pdist(points, "chebyshev")),
        (cl.Minkowski(1.5), pdist(points, "minkowski", p=1.5)),
        (cl.Minkowski(3, [1, 5]), pdist(points, "minkowski", p=3, w=[1, 5])),
    ]:
        expected = hierarchy.linkage(distances, linkage)
        np.testing.assert_allclose(tree(points, linkage=linkage, metric=metric), expected, rtol=1e-9)

    places = np.random.default_rng(0).uniform([-90, -180], [90, 180], (300, 2))
    distances = EARTH_RADIUS_KM * haversine_distances(np.radians(places))[np.triu_indices(300, 1)]
    expected = hierarchy.linkage(distances, linkage)
    np.testing.assert_allclose(tree(places, linkage=linkage, metric="great_circle"), expected, rtol=1e-8)


def test_categories_are_as_far_apart_as_vdm_says():
    table = pd.DataFrame({"colour": list("aabbcc"), "good": list("yyyyyn")})
    result = cl.run(cl.agnes(table, 2, metric=cl.MinkovDM("good", p=1)))
    assert result.labels.tolist() == [0, 0, 0, 0, 1, 1]
    assert result.merges[-1, 2] == pytest.approx(1)


@every_linkage
@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.1, 0.7), (0.1, 1.7e9)])
def test_ties_fall_as_they_do_on_paper(linkage, unit, shift):
    metric = "euclidean" if linkage == "ward" else "manhattan"
    points = np.random.default_rng(1).integers(0, 7, (36, 2))
    merges = tree(points * unit + shift, linkage=linkage, metric=metric)
    assert list(map(tuple, merges[:, :2].tolist())) == on_paper(points, linkage)
    assert hierarchy.is_monotonic(merges)


@every_linkage
def test_a_large_grid_gives_one_tree_in_any_unit(linkage):
    points = np.random.default_rng(2).integers(0, 40, (1200, 2))
    expected = tree(points, linkage=linkage)[:, :2]
    np.testing.assert_array_equal(tree(points * 0.1 - 37.3, linkage=linkage)[:, :2], expected)


@every_linkage
def test_a_far_outlier_leaves_the_rest_of_the_tree_alone(linkage):
    points = scatter(200)
    merges = tree(np.vstack([points, [1e18, 0]]), linkage=linkage)
    np.testing.assert_allclose(merges[:-1, 2:], tree(points, linkage=linkage)[:, 2:])


@every_linkage
def test_one_point_and_copies(linkage):
    assert tree([[1, 2]], linkage=linkage).shape == (0, 4)
    result = cl.run(cl.agnes([0, 1] * 400, 2, linkage=linkage))
    assert result.labels.tolist() == [0, 1] * 400
    assert not result.merges[:-1, 2].any()
    with pytest.raises(cl.InputError, match="Only 2 distinct points"):
        cl.run(cl.agnes([0, 0, 0, 1, 1, 1], 3, linkage=linkage))


def test_a_tied_cut_still_gives_k_clusters():
    assert cl.run(cl.agnes(range(5), 3, linkage="single")).labels.tolist() == [0, 0, 0, 1, 2]


def test_a_cut_at_a_height_keeps_the_merges_at_that_height():
    def labels(height):
        return cl.run(cl.agnes([0.7, 0.8, 0.9, 2], height=height, linkage="single")).labels.tolist()

    assert [labels(0), labels(0.1), labels(5)] == [[0, 1, 2, 3], [0, 0, 0, 1], [0, 0, 0, 0]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "k or height"),
        ({"k": 2, "height": 1}, "k or height"),
        ({"height": -1}, "height"),
        ({"k": 2, "max_steps": 0}, "max_steps"),
        ({"k": 2, "linkage": "ward", "metric": "manhattan"}, "only with Euclidean"),
        ({"k": 2, "linkage": "ward", "metric": "great_circle"}, "only with Euclidean"),
    ],
)
def test_bad_settings(options, message):
    with pytest.raises(cl.InputError, match=message):
        cl.run(cl.agnes(MELONS, **options))


@every_linkage
@pytest.mark.parametrize("max_steps", [1, 2, 7, 148, 149])
def test_folded_steps_add_up_to_the_same_tree(linkage, max_steps):
    points = scatter(150)
    steps = list(cl.agnes(points, 3, linkage=linkage, max_steps=max_steps))
    assert (len(steps), steps[-1].clusters) == (max_steps, 1)
    np.testing.assert_array_equal(np.vstack([step.merges for step in steps]), tree(points, linkage=linkage))


@pytest.mark.parametrize("linkage", ["single", "complete"])
def test_the_link_joins_the_two_clusters_and_is_as_long_as_their_distance(linkage):
    points = scatter(200)
    members = [{row} for row in range(200)]
    for step in cl.agnes(points, 1, linkage=linkage):
        left, right, height, _ = step.merges[0]
        sides = members[int(left)], members[int(right)]
        assert [len(side & set(step.link)) for side in sides] == [1, 1]
        assert pdist(points[list(step.link)])[0] == pytest.approx(height)
        members.append(sides[0] | sides[1])


@every_linkage
def test_the_lit_cell_is_the_least_in_the_matrix_and_the_height_of_the_merge(linkage):
    timeline = scene_of(AGNES, scatter(12), linkage=linkage).timeline
    closest = frames_saying(timeline, "agnes.closest")
    assert len(closest) == 11
    for merge, (frame, values) in enumerate(closest):
        table = timeline.describe()["tables"][timeline.frames[frame]["table"]]
        cells = [cell for row in table.rows for cell in row.cells[1:] if cell != ""]
        (lit,) = (float(cell.words) for cell in cells if hasattr(cell, "style"))
        assert len(table.rows) == 12 - merge
        assert lit == min(float(getattr(cell, "words", cell)) for cell in cells)
        assert lit == pytest.approx(values["distance"], abs=0.05)


def test_each_merge_recolours_only_its_smaller_side():
    scene = scene_of(AGNES, MELONS, k=7, linkage="complete")
    pictures = [clusters for clusters, _ in replay(scene.timeline)]
    for before, after in pairwise(pictures[:-1]):
        for color in set(after[before != after]):
            assert 2 * np.sum((after == color) & (before != color) & (before >= 0)) <= np.sum(after == color)
    (at_seven,) = (at for at, says in frames_saying(scene.timeline, "agnes.merged") if says["clusters"] == 7)
    np.testing.assert_array_equal(pictures[at_seven], scene.result.labels)


def test_the_dendrogram_is_scipys():
    scene = scene_of(AGNES, MELONS, k=7, linkage="complete")
    expected = hierarchy.dendrogram(scene.result.merges, no_plot=True)
    bars = shapes(scene.timeline, "stroke", -1)[2::3]
    drawn = zip(expected["icoord"], expected["dcoord"], strict=True)
    np.testing.assert_allclose(
        sorted(bars[:, [1, 0, 2]].tolist()),
        sorted([y[1], (x[1] - 5) / 10, (x[2] - 5) / 10] for x, y in drawn),
    )
    assert ((bars[:, 4] < 0) == (bars[:, 1] > scene.chart.handle.y)).all()


@pytest.mark.parametrize("points", [MELONS, scatter(700), [[0, 0], [0, 0], [1, 1], [5, 5]], [[1, 1]]])
def test_each_stop_of_the_cut_gives_the_k_of_its_height(points):
    scene = scene_of(AGNES, points, k=1)
    for height, k in scene.chart.handle.stops:
        assert 1 + np.sum(scene.result.merges[:, 2] > height) == int(k)


def test_moving_k_on_one_cloud_gives_what_a_fresh_run_gives():
    cloud = cloud_of(MELONS)
    for chosen in [{"k": 3}, {"k": 9}, {"k": 9, "linkage": "single"}, {"k": 9, "metric": "manhattan"}]:
        result = AGNES.scene(cloud, AGNES.complete(cloud, chosen)).result
        np.testing.assert_array_equal(result.labels, cl.run(cl.agnes(MELONS, **chosen)).labels)
    with pytest.raises(cl.InputError, match="Only 30 distinct"):
        AGNES.scene(cloud, AGNES.complete(cloud, chosen | {"k": 31}))


@every_linkage
def test_no_merge_is_made_ahead_of_its_step(linkage):
    steps = cl.agnes(scatter(60), 1, linkage=linkage, max_steps=20)
    for step in steps:
        assert steps.gi_frame.f_locals["tree"].clusters_left() == step.clusters
