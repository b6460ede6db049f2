import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier

import clustering as cl
from clustering.algorithms.lvq.page import LVQ
from clustering.data.samples import make_sample, watermelon
from clustering.data.selection import Selection, make_cloud
from clustering.export.calls import job_of
from clustering.ui.links import follow_link
from clustering.ui.visitor import Visitor
from tests.scenes import frames_saying, replay, scene_of, shapes

MELONS = watermelon()
MELON_POINTS = MELONS[["density", "sugar"]].to_numpy()
BOOK_ROWS = [4, 11, 17, 22, 28]


def moons(size=200):
    table = make_sample("moons", size, 0.6, 0)
    return table[["x", "y"]].to_numpy(), table["class"].to_numpy()


def cloud_with(points, classes):
    table = pd.DataFrame(points, columns=["x", "y"]).assign(kind=classes)
    return make_cloud(table, Selection(("x", "y"), classes="kind"), LVQ.needs)


def scene_with(points, classes, **chosen):
    cloud = cloud_with(points, classes)
    return LVQ.scene(cloud, LVQ.complete(cloud, chosen))


def test_the_watermelon_example():
    result = cl.run(cl.lvq(MELON_POINTS, MELONS["good"], init=BOOK_ROWS, rate=0.1, order=[0], draws=1))
    np.testing.assert_array_equal(result.centers[:4], MELON_POINTS[BOOK_ROWS[:4]])
    assert result.centers[4] == pytest.approx([0.7222, 0.4465])
    assert result.center_classes.tolist() == [1, 0, 0, 1, 1]


def test_the_textbook_link_shows_the_watermelon_example():
    visitor = Visitor()
    follow_link(visitor, LVQ, LVQ.textbook)
    job = visitor.job(LVQ)
    timeline = LVQ.scene(job.cloud, job.values).timeline
    frame, listed = frames_saying(timeline, "lvq.distances")[0]
    assert listed["distances"] == "0.283, 0.506, 0.434, 0.260, 0.032"
    ((key, values),) = timeline.frames[frame + 1]["says"]
    assert (key, values["point"], values["prototype"]) == ("lvq.pulled", 1, 4)
    assert (values["x"], values["y"]) == pytest.approx((0.7222, 0.4465))


@pytest.mark.parametrize("columns", [1, 2, 5])
@pytest.mark.parametrize("order", ["random", "rows"])
def test_agrees_with_the_textbooks_loop(columns, order):
    rng = np.random.default_rng(columns)
    classes = rng.integers(3, size=150)
    points = rng.normal(size=(150, columns)) + 2 * classes[:, None]
    seen = []
    result = cl.run(cl.lvq(points, classes, prototypes=7, rate=0.05, order=order), seen.append)
    placed, *steps = seen
    assert len(steps) == 400
    if order == "rows":
        assert [step.row for step in steps] == [draw % 150 for draw in range(400)]

    centers, own = points[placed.rows], classes[placed.rows]
    for step in steps:
        nearest = np.linalg.norm(centers - points[step.row], axis=1).argmin()
        agree = own[nearest] == classes[step.row]
        centers[nearest] += (0.05 if agree else -0.05) * (points[step.row] - centers[nearest])
        assert (step.moved.tolist(), step.pulls, step.pushes) == ([nearest], agree, not agree)
    np.testing.assert_allclose(result.centers, centers)
    peer = KNeighborsClassifier(1).fit(centers, own)
    np.testing.assert_array_equal(result.labels, peer.kneighbors(points)[1][:, 0])
    assert result.accuracy == pytest.approx(peer.score(points, classes))


@pytest.mark.parametrize("max_steps", [1, 2, 7, 399])
def test_folding_changes_nothing_but_the_number_of_steps(max_steps):
    seen = []
    result = cl.run(cl.lvq(*moons(), prototypes=6, max_steps=max_steps), seen.append)
    np.testing.assert_array_equal(result.centers, cl.run(cl.lvq(*moons(), prototypes=6)).centers)
    placed, *steps = seen
    assert len(steps) == max_steps
    assert sum(step.pulls + step.pushes for step in steps) == steps[-1].draws == 400
    for step in steps:
        placed.centers[step.moved] = step.places
    np.testing.assert_array_equal(placed.centers, result.centers)


def test_a_tie_goes_to_the_lowest_prototype_as_on_paper():
    _, step = cl.lvq([0.7, 0.8, 0.9], ["a", "a", "a"], init=[0, 2], order=[1], draws=1)
    assert abs(0.8 - 0.7) > abs(0.9 - 0.8)
    assert step.moved.tolist() == [0]


@pytest.mark.parametrize("names", [("b", "a"), (True, False), (2.5, -1.0), (1, "1"), ((0, 1), (1, 0))])
def test_any_labels_will_do_and_come_back_as_they_were(names):
    points, classes = moons()
    expected = cl.run(cl.lvq(points, classes, prototypes=5))
    labels = [names[each - 1] for each in classes]
    for given in (labels, pd.Series(labels), pd.Series(labels).astype("category")):
        result = cl.run(cl.lvq(points, given, prototypes=5))
        np.testing.assert_array_equal(result.centers, expected.centers)
        assert result.center_classes.tolist() == [names[each - 1] for each in expected.center_classes]


def test_prototypes_are_shared_by_size_and_stand_on_different_points():
    points = [*range(60), *range(100, 120), *[200] * 50]
    classes = ["many"] * 60 + ["few"] * 20 + ["one place"] * 50
    assert cl.run(cl.lvq(points, classes)).center_classes.tolist() == ["many", "few", "one place"]
    placed = next(cl.lvq(points, classes, prototypes=9, init="first"))
    assert sorted(placed.rows) == [0, 1, 2, 3, 4, 5, 60, 61, 80]


def test_more_prototypes_than_listed_rows_go_first_to_classes_without_one():
    placed = next(cl.lvq([0, 1, 2, 3, 9], list("aaaab"), init=[2], prototypes=5))
    assert placed.rows[:2].tolist() == [2, 4]
    assert sorted(placed.rows) == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("scale", [1, 1e59])
def test_endless_pushing_stops_at_the_fence(scale):
    rng = np.random.default_rng(0)
    points, steps = rng.random((200, 2)) * scale, []
    result = cl.run(cl.lvq(points, rng.integers(10, size=200), rate=1, draws=100_000), steps.append)
    assert sum(step.fenced for step in steps[1:]) > 0
    assert -scale <= result.centers.min() <= result.centers.max() <= 2 * scale


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"classes": [1, 2]}, "one label for each of the 4 points"),
        ({"classes": "aabb"}, "one label for each"),
        ({"classes": np.ones((4, 2))}, "one label for each"),
        ({"classes": None}, "one label for each"),
        ({"classes": [1, None, 2, 2]}, "row 2"),
        ({"classes": np.array([1, 1, np.nan, 2])}, "row 3"),
        ({"classes": pd.array([1, 1, 2, None])}, "row 4"),
        ({"points": range(1001), "classes": range(1001)}, "1,001 different classes"),
        ({"prototypes": 1}, "Each class needs a prototype"),
        ({"prototypes": 4}, "Set prototypes to 3 or less"),
        ({"prototypes": 10**30}, "Set prototypes to 3 or less"),
        ({"prototypes": 2, "init": [0, 1, 2]}, "init lists 3 rows"),
        ({"init": [0, 4]}, "rows from 0 to 3"),
        ({"init": []}, "init"),
        ({"order": [0.5]}, "order"),
        ({"order": [[0], [1, 2]]}, "order"),
        ({"rate": 0}, "rate"),
        ({"rate": 1.5}, "rate"),
        ({"draws": 10**12}, "draws"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(cl.InputError, match=message):
        cl.run(cl.lvq(**{"points": [0, 1, 5, 5], "classes": [1, 1, 2, 2]} | change))


def test_the_page_marks_just_the_misclassified_points():
    points, classes = moons()
    scene = scene_with(points, classes, prototypes=3)
    *_, (colors, looks) = replay(scene.timeline)
    names = np.array(scene.timeline.class_names)
    np.testing.assert_array_equal(names[colors], classes.astype(str))
    predicted = LVQ.extra_columns(scene.result)["predicted_class"]
    np.testing.assert_array_equal(looks == 1, predicted != classes.astype(str))
    assert 50 < scene.chart.traces[0]["y"][-1] == pytest.approx(100 * scene.result.accuracy) != 100
    corners = shapes(scene.timeline, "cell", -1).astype(int)
    np.testing.assert_array_equal(names[corners[:, 3]], scene.result.center_classes[corners[:, 2]])


@pytest.mark.parametrize(("key", "sign"), [("lvq.pulled", 1), ("lvq.pushed", -1)])
def test_a_prototype_moves_its_share_of_the_arrow(key, sign):
    points, classes = moons()
    timeline = scene_with(points, classes, prototypes=2, rate=0.2).timeline
    moves = frames_saying(timeline, key)
    assert moves
    for frame, values in moves:
        tail, head = shapes(timeline, "trail thick", frame)[0, :4].reshape(2, 2)
        before, after = (
            shapes(timeline, "diamond", at)[values["prototype"], :2] for at in (frame - 1, frame)
        )
        np.testing.assert_allclose(head - tail, sign * (points[values["point"] - 1] - before))
        np.testing.assert_allclose(after, before + 0.2 * (head - tail))


def test_the_page_names_a_prototype_with_no_points():
    points = [[0, 0], [0, 0], [0, 1], [0, 0]]
    scene = scene_with(points, list("aaab"), prototypes=2, init=(0, 3), order=(0,), draws=1)
    assert frames_saying(scene.timeline, "lvq.idle")[0][1]["names"] == "p1"
    assert ("lvq.idle_count", {"count": 1}) in scene.summary


def test_the_slider_leaves_each_class_a_prototype_and_keeps_picked_points():
    points, _ = moons()
    scene = scene_of(LVQ, points, prototypes=1)
    assert sorted(scene.result.center_classes) == ["u", "v", "w"]
    assert frames_saying(scene.timeline, "lvq.one_each")
    for count in (1, 5):
        placed = shapes(scene_of(LVQ, points, prototypes=count, init=(7, 9)).timeline, "diamond", 1)
        assert (len(placed), placed[0, :2].tolist()) == (count, points[7].tolist())


@pytest.mark.parametrize("size", [60, 5000])
def test_the_page_refuses_a_column_of_measurements_as_classes(size):
    points, _ = moons(size)
    with pytest.raises(cl.InputError, match="choose a class column"):
        scene_with(points, points[:, 0])


def test_a_shown_call_predicts_each_points_class_whatever_the_classes_are_called():
    job = job_of(cl.lvq([0, 1, 10, 11], iter("bbaa")))
    assert job.values["prototypes"] == 2
    scene = job.algorithm.scene(job.cloud, job.values)
    assert job.cloud.classes.categories[scene.predicted].tolist() == list("bbaa")
