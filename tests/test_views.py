import numpy as np
import pytest
from scipy.spatial import Delaunay
from scipy.spatial.distance import cdist
from sklearn.metrics import adjusted_rand_score

import clustering as cl
from clustering.algorithms.dbscan.algorithm import State
from clustering.algorithms.dbscan.page import DBSCAN
from clustering.algorithms.dbscan.view import RESCUED
from clustering.algorithms.kmeans.page import KMEANS
from clustering.algorithms.kmeans.view import CHANGED
from clustering.data.samples import make_sample, watermelon
from clustering.timeline.colors import COLOR_COUNT, match_colors, point_colors
from clustering.timeline.voronoi import voronoi_cells
from tests.scenes import cloud_of, frames_saying, replay, scene_of, shapes

MELONS = watermelon()[["density", "sugar"]].to_numpy()


def kmeans_timeline(points, **settings):
    return scene_of(KMEANS, points, **settings).timeline


def melon_timeline():
    return scene_of(DBSCAN, MELONS, eps=0.11).timeline


def test_kmeans_marks_exactly_the_points_that_changed_cluster():
    timeline = kmeans_timeline(MELONS, k=3, init=MELONS[[5, 11, 23]].tolist())
    frames = list(replay(timeline))
    assignments = frames_saying(timeline, "kmeans.assigned")
    assert len(assignments) == 4
    for index, values in assignments:
        (before, _), (after, looks) = frames[index - 1 : index + 1]
        np.testing.assert_array_equal(looks == CHANGED, before != after)
        assert values["changed"] == np.sum(before != after)


def test_trails_join_each_centre_to_its_next_place():
    timeline = kmeans_timeline(MELONS, k=3, init=MELONS[[5, 11, 23]].tolist())
    first_move = frames_saying(timeline, "kmeans.moved")[0][0]
    means = [(0.492714, 0.206714), (0.393667, 0.066), (0.602385, 0.396077)]
    expected = np.column_stack([MELONS[[5, 11, 23]], means, range(3)])
    np.testing.assert_allclose(shapes(timeline, "trail", first_move), expected, atol=1e-6)
    assert len(shapes(timeline, "trail", -1)) == 4 * 3


def test_each_kmeans_plus_plus_pick_states_its_true_chance():
    timeline = kmeans_timeline(MELONS, init="k-means++")
    picks = frames_saying(timeline, "kmeans.weighted_pick")
    assert len(picks) == 3
    for index, values in picks:
        weights = cdist(MELONS, shapes(timeline, "center", index)[:-1, :2]).min(axis=1) ** 2
        assert values["chance"] == pytest.approx(100 * weights[values["point"] - 1] / weights.sum())


@pytest.mark.parametrize(("k", "expected"), [(1, [[0, 0]]), (3, [[0, 0], [1, 0], [9, 9]])])
def test_placed_centres_outlive_a_change_of_k(k, expected):
    timeline = kmeans_timeline([[0, 0], [1, 0], [2, 0], [9, 9]], k=k, init=((0, 0), (1, 0)))
    assert shapes(timeline, "center", 1)[:, :2].tolist() == expected


def test_a_reseeded_centre_is_a_visible_step():
    timeline = kmeans_timeline([[0, 0], [1, 0], [10, 0], [11, 0]], k=3, init=((0, 0), (10, 0), (100, 0)))
    ((index, values),) = frames_saying(timeline, "kmeans.reseeded")
    assert list(replay(timeline))[index][0][values["point"] - 1] == values["cluster"] == 2


@pytest.mark.parametrize(
    "centers",
    [
        [[3, 3]],
        [[1, 1], [5, 5]],
        [[1, 2], [2, 2], [7, 2]],
        list(np.ndindex(4, 4)),
        *(np.random.default_rng(0).random((k, 2)) * 9 for k in (12, 60)),
    ],
)
@pytest.mark.parametrize("shift", [0, 1.7e9])
def test_each_point_lies_in_the_cell_of_its_nearest_centre(centers, shift):
    points = np.random.default_rng(1).random((300, 2)) * 9
    corners = voronoi_cells(np.array(centers) + shift * 1.0, cloud_of(points + shift).box)
    for center in range(len(centers)):
        inside = Delaunay(corners[corners[:, 2] == center, :2] - shift).find_simplex(points) >= 0
        np.testing.assert_array_equal(inside, cdist(points, centers).argmin(axis=1) == center)


def test_each_visit_shows_its_circle_its_neighbours_and_the_queue():
    timeline = melon_timeline()
    frames = list(replay(timeline))
    assert len(frames) == 32
    for index in range(1, 31):
        (_, values), *_ = timeline.frames[index]["says"]
        point = values["point"] - 1
        neighbours = np.flatnonzero(cdist(MELONS, MELONS)[point] <= 0.11)
        assert shapes(timeline, "reach", index)[0, :3].tolist() == [*MELONS[point], 0.11]
        assert shapes(timeline, "neighbour", index).tolist() == neighbours.tolist()
        assert values["count"] == len(neighbours)
    for index, values in frames_saying(timeline, "dbscan.queue"):
        listed = [int(number) for number in values["points"].split(", ") if number != "…"]
        assert all(frames[index][1][number - 1] == State.QUEUED for number in listed)
        assert timeline.frames[index + 1]["says"][0][1]["point"] == listed[0]


def test_noise_turning_into_border_is_shown_and_ends_as_border():
    timeline = melon_timeline()
    looks_of_x1 = list(dict.fromkeys(looks[0] for _, looks in replay(timeline)))
    assert looks_of_x1 == [State.UNVISITED, State.NOISE, RESCUED, State.BORDER]
    assert frames_saying(timeline, "dbscan.done")[0][1] == {
        "clusters": 4,
        "core": 13,
        "border": 15,
        "noise": 2,
    }


def test_colours_stay_with_their_points_when_clusters_are_renumbered_or_split():
    earlier = point_colors(np.array([0, 0, 0, 1, 1, 2, 2, -1]), np.array([4, 0, 2]))
    assert match_colors(np.array([3, 3, 0, 2, 2, 1, 1, 1]), earlier).tolist() == [1, 2, 0, 4]


def test_no_colour_repeats_until_all_are_used():
    colors = match_colors(np.arange(2 * COLOR_COUNT), np.zeros(2 * COLOR_COUNT, dtype=int))
    assert np.bincount(colors).tolist() == [2] * COLOR_COUNT


@pytest.mark.parametrize("name", ["moons", "rings", "spirals", "smiley"])
@pytest.mark.parametrize("unit", [1e-6, 1, 1e5])
def test_the_suggested_eps_finds_the_shapes_in_any_unit(name, unit):
    table = make_sample(name, 500, 0.3, 0)
    points = table[["x", "y"]].to_numpy() * unit
    eps = DBSCAN.complete(cloud_of(points), {})["eps"]
    assert adjusted_rand_score(table["class"], cl.run(cl.dbscan(points, eps, 5)).labels) > 0.9


@pytest.mark.parametrize("points", [[[3, 4]], [[3, 4]] * 9, [[0, 0]] * 9 + [[1, 1]] * 9])
def test_the_suggested_eps_is_positive_without_any_spread(points):
    assert DBSCAN.complete(cloud_of(points), {})["eps"] > 0
