"""The shapes and numbers that the DBSCAN and Distances pages show for a metric."""

import dataclasses
import math

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.metrics.pairwise import haversine_distances

import clustering as cl
from clustering.algorithms.dbscan.page import DBSCAN
from clustering.algorithms.distances.page import DISTANCES
from clustering.data.selection import Needs, Selection, make_cloud
from clustering.distances.metric import EARTH_RADIUS_KM
from clustering.timeline.balls import globe_outlines, minkowski_outline
from clustering.ui.visitor import Visitor
from tests.scenes import built_in_table, cloud_of, frames_saying, pack_finite, replay, scene_of, shapes

POINTS = np.random.default_rng(0).normal(size=(80, 2))
TIPS, TIPS_SELECTION = built_in_table("tips", "en")
TIPS_SELECTION = dataclasses.replace(TIPS_SELECTION, scaling="none")


def scene_on(algorithm, table, selection, **chosen):
    cloud = make_cloud(table, selection, Needs.NUMBERS)
    return algorithm.scene(cloud, algorithm.complete(cloud, chosen))


def layer_of(timeline, style):
    return next(layer for layer in timeline.describe()["layers"] if layer["style"] == style)


def kilometres(a, b):
    return EARTH_RADIUS_KM * haversine_distances(np.radians(a), np.radians(b))


@pytest.mark.parametrize("p", [1, 1.2, 2, 3, 50, math.inf])
def test_an_outline_is_the_whole_rim(p):
    x, y = minkowski_outline(cloud_of(POINTS), cl.Minkowski(p, (1, 9)), 2).T
    np.testing.assert_allclose(cdist([(0, 0)], np.column_stack([x, y]), "minkowski", p=p, w=(1, 9)), 2)
    area = 16 * math.gamma(1 + 1 / p) ** 2 / math.gamma(1 + 2 / p) / 9 ** (1 / p)
    assert abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2 == pytest.approx(area, rel=0.005)


def test_a_weight_of_zero_makes_a_band():
    width, height = minkowski_outline(cloud_of(POINTS), cl.Minkowski(1, (4, 0)), 2).max(axis=0)
    assert width == pytest.approx(0.5)
    assert height > 10 * np.ptp(POINTS)


def test_with_more_columns_the_outline_is_the_shadow():
    cloud = cloud_of(np.random.default_rng(0).normal(size=(50, 4)))
    cube = (np.indices((2,) * 4).reshape(4, -1).T * 2 - 1) @ cloud.plane[1]
    outline = minkowski_outline(cloud, cl.Minkowski(math.inf), 1)
    np.testing.assert_allclose((outline @ POINTS.T).max(axis=0), (cube @ POINTS.T).max(axis=0))


@pytest.mark.parametrize(("latitude", "radius"), [(0, 0.01), (45.5, 2), (-70, 900), (85, 1500), (-90, 300)])
def test_an_outline_on_the_globe_is_the_rim_or_the_maps_edge(latitude, radius):
    east, north = globe_outlines(np.array([latitude]), radius)[0].T
    away = kilometres([(latitude, 0)], np.column_stack([latitude + north, east]))[0]
    on_edge = np.isclose(np.abs(east), 180)
    assert on_edge.any() == (abs(latitude) > 80)
    np.testing.assert_allclose(away[~on_edge], radius, rtol=1e-6)
    assert away.max() == pytest.approx(radius)


def test_dbscan_shows_the_neighbours_and_k_distance_of_its_metric():
    timeline = scene_of(DBSCAN, POINTS, metric="manhattan", weights=(1, 3), eps=0.9).timeline
    apart = cdist(POINTS, POINTS, "cityblock", w=(1, 3))
    for style in ("reach", "probe"):
        np.testing.assert_allclose(np.abs(layer_of(timeline, style)["stencil"][1]) @ (1, 3), 0.9)
    for index, frame in enumerate(timeline.frames[1:-1], 1):
        point = frame["says"][0][1]["point"] - 1
        assert shapes(timeline, "reach", index)[:, :2].tolist() == [POINTS[point].tolist()]
        assert shapes(timeline, "neighbour", index).tolist() == np.flatnonzero(apart[point] <= 0.9).tolist()
        assert frame["cursor"][1] == pytest.approx(np.sort(apart[point])[4])


@pytest.mark.parametrize("axes", [("lon", "lat"), ("lat", "lon")])
def test_dbscan_on_a_map_draws_kilometres_on_both_sides_of_the_date_line(axes):
    table = pd.DataFrame({"lat": [60, 60, 10], "lon": [179.5, -179.5, 0]})
    scene = scene_on(DBSCAN, table, Selection(axes), eps=100, min_pts=2)
    assert scene.result.labels.tolist() == [0, 0, -1]
    lat_lon = [axes.index("lat"), axes.index("lon")]
    assert [60, -180.5] in shapes(scene.timeline, "reach", 1)[:, lat_lon].tolist()
    layer = layer_of(scene.timeline, "reach")
    bands, outlines = layer["stencil"]
    assert layer["stencil_axis"] == axes.index("lat")
    corners = outlines[np.abs(bands - 60).argmin()][:, lat_lon] + (60, 0)
    np.testing.assert_allclose(kilometres([(60, 0)], corners), 100, rtol=0.02)


def test_the_suggested_eps_follows_the_metric():
    visitor = Visitor(data={"sample": "carshare"})
    in_kilometres = visitor.job(DBSCAN).values["eps"]
    visitor.choose(DBSCAN, {"metric": "euclidean"})
    assert 70 < in_kilometres / visitor.job(DBSCAN).values["eps"] < 120


@pytest.mark.parametrize("unsuitable", [{"metric": "great_circle"}, {"weights": (1, 2, 3)}])
def test_the_run_and_not_the_suggestion_reports_an_unsuitable_metric(unsuitable):
    cloud = cloud_of(POINTS * 1000)
    values = DBSCAN.complete(cloud, unsuitable)
    with pytest.raises(cl.InputError, match=r"degrees|weights"):
        DBSCAN.scene(cloud, values)


def test_the_ball_holds_the_points_within_its_radius():
    scene = scene_of(DISTANCES, POINTS, p=1.5, weight_x=4.0, radius=1.2, pair=(3, 7))
    inside = cdist(POINTS[[3]], POINTS, "minkowski", p=1.5, w=(4, 1))[0] <= 1.2
    assert all(np.array_equal(clusters == 0, inside) for clusters, _ in replay(scene.timeline))
    rim = shapes(scene.timeline, "reach", -1)[:, :2]
    np.testing.assert_allclose(cdist(POINTS[[3]], rim, "minkowski", p=1.5, w=(4, 1)), 1.2)
    for row, p in zip(scene.timeline.describe()["tables"][0].rows, (1, 2, math.inf), strict=False):
        apart = cdist(POINTS[[3]], POINTS, "minkowski", p=p)[0]
        assert row.cells[1:] == pytest.approx((apart[7], np.sum(apart <= 1.2)))


@pytest.mark.parametrize("p", [1.0, 2.5])
def test_the_worked_numbers_are_the_librarys(p):
    timeline = scene_on(DISTANCES, TIPS, TIPS_SELECTION, p=p, pair=(0, 82)).timeline
    counts = timeline.describe()["tables"][1]
    expected = pd.crosstab(TIPS["day"], TIPS["time"])
    assert counts.header[:3] == ["day", "Dinner", "Lunch"]
    assert [row.cells[2] for row in counts.rows] == [expected["Lunch"][row.cells[0]] for row in counts.rows]
    ((_, compared),) = frames_saying(timeline, "distances.compared")
    assert compared["total"] == pytest.approx(cl.vdm(TIPS["day"], TIPS["time"], p)["Sun"]["Thur"])
    ((_, combined),) = frames_saying(timeline, "distances.combined")
    placed = cl.MinkovDM("time", p).space(TIPS.drop(columns="size")).columns
    assert combined["distance"] == pytest.approx(np.linalg.norm(placed[:, 0] - placed[:, 82], p))


def test_data_without_categories_gets_the_melons():
    timeline = scene_on(DISTANCES, TIPS, Selection(("tip", "size")), p=1.0).timeline
    assert frames_saying(timeline, "distances.made_up")
    assert [len(shapes(timeline, "trail", frame)) for frame in (0, -1)] == [1, 0]
    # 4.2 and 3.6 kg; green is 1/3 ripe and dark 3/4; dull is 3/4 ripe and crisp 1/5.
    expected = 0.6 + 2 * (3 / 4 - 1 / 3) + 2 * (3 / 4 - 1 / 5)
    assert frames_saying(timeline, "distances.combined")[0][1]["distance"] == pytest.approx(expected)


@pytest.mark.parametrize("points", [POINTS * 1e50, POINTS * 1e-50, POINTS[:1], np.ones((5, 3))])
@pytest.mark.parametrize("chosen", [{"p": 1000.0}, {"p": 1.0, "weight_y": 0.0}])
def test_extreme_data_and_settings_can_be_sent(points, chosen):
    assert pack_finite(scene_of(DISTANCES, points, **chosen).timeline.describe())


def test_many_categories_and_classes_make_a_small_table():
    table = pd.DataFrame({"x": range(900), "y": 0, "kind": np.arange(900) % 90, "class": np.arange(900) % 31})
    timeline = scene_on(DISTANCES, table, Selection(("x", "y"), ("kind",), "class"), pair=(50, 70)).timeline
    counts = timeline.describe()["tables"][1]
    assert [row.cells[0] for row in counts.rows[-3:]] == ["50", "70", "…"]
    assert (len(counts.rows), len(counts.header)) == (13, 7)


def test_a_pick_beyond_the_data_is_named():
    with pytest.raises(cl.InputError, match="pair"):
        scene_of(DISTANCES, POINTS, pair=(80,))
