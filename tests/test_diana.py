from fractions import Fraction

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import cdist

import clustering as cl
from clustering.algorithms.diana.algorithm import Split
from clustering.algorithms.diana.kernels import SPLITS
from clustering.algorithms.diana.page import DIANA
from clustering.algorithms.diana.view import SPLINTER
from tests.scenes import frames_saying, replay, scene_of, shapes


def scatter(size, columns=2):
    rng = np.random.default_rng(0)
    return rng.normal(size=(size, columns)) + rng.integers(0, 3, (size, columns)) * 3


def naive(apart):
    """Each split's diameter and splinter group, straight from the definition."""

    def mean(point, group):
        others = [other for other in group if other != point]
        return apart[point, others].sum() / len(others) if others else 0

    clusters, splits = [list(range(len(apart)))], []
    while clusters := sorted(cluster for cluster in clusters if len(cluster) > 1):
        rest = max(clusters, key=lambda cluster: apart[np.ix_(cluster, cluster)].max())
        diameter, group = apart[np.ix_(rest, rest)].max(), []
        while len(rest) > 1:
            gains = [mean(point, rest) - mean(point, group) for point in rest]
            if group and max(gains) <= 0:
                break
            group.append(rest.pop(gains.index(max(gains))))
        clusters.append(sorted(group))
        splits.append((float(diameter), sorted(group)))
    return splits


def splinters(steps):
    splits = [step for step in steps if isinstance(step, Split)]
    rows, labels = (np.concatenate([getattr(step, name) for step in splits]) for name in ("rows", "labels"))
    return [rows[labels == label].tolist() for label in range(1, labels.max() + 1)]


def test_a_line_worked_by_hand():
    steps = []
    result = cl.run(cl.diana([0, 1, 5, 9, 11], 2), steps.append)
    chosen, founder, follower, split = steps[:4]
    assert (chosen.link, chosen.diameter) == ((0, 4), 11)
    assert (founder.rows.tolist(), founder.to_rest, founder.to_splinter) == ([4], 7.25, None)
    assert (follower.rows.tolist(), follower.to_rest, follower.to_splinter) == ([3], pytest.approx(7), 2)
    assert split.rows.tolist() == [3, 4]
    assert result.labels.tolist() == [0, 0, 0, 1, 1]
    assert result.merges.tolist() == [[0, 1, 1, 2], [3, 4, 2, 2], [2, 5, 5, 3], [6, 7, 11, 5]]


@pytest.mark.parametrize("columns", [1, 2, 7])
def test_every_split_is_the_definitions(columns):
    points, steps = scatter(70, columns), []
    result = cl.run(cl.diana(points, 5), steps.append)
    diameters, groups = zip(*naive(cdist(points, points)), strict=True)
    assert splinters(steps) == list(groups)
    np.testing.assert_allclose(result.merges[::-1, 2], diameters)
    assert hierarchy.is_valid_linkage(result.merges)
    np.testing.assert_array_equal(result.labels, hierarchy.cut_tree(result.merges, 5).ravel())


@pytest.mark.parametrize(("unit", "shift"), [(1, 0), (0.1, 0.7), (0.1, 1.7e9)])
def test_ties_fall_as_they_do_on_paper(unit, shift):
    values = np.random.default_rng(0).integers(0, 20, 40)
    exact = np.array([[Fraction(int(abs(a - b))) for a in values] for b in values])
    assert splinters(cl.diana(values * unit + shift, 1)) == [group for _, group in naive(exact)]


@pytest.mark.parametrize("max_steps", [1, 2, 9, 60, 400])
def test_folded_steps_stay_within_the_limit_and_tell_the_same_splits(max_steps):
    steps = list(cl.diana(scatter(300), 3, max_steps=max_steps))
    assert len(steps) <= max_steps
    assert splinters(steps) == splinters(cl.diana(scatter(300), 3, max_steps=10_000))


def test_one_point_and_copies():
    assert cl.run(cl.diana([[1, 2]], 1)).merges.shape == (0, 4)
    assert cl.run(cl.diana([0, 1] * 400, 2)).labels.tolist() == [0, 1] * 400
    with pytest.raises(cl.InputError, match="Only 2 distinct points"):
        cl.run(cl.diana([0, 0, 0, 1, 1, 1], 3))


def test_the_spokes_are_the_distances_that_the_sentence_averages():
    timeline = scene_of(DIANA, scatter(20)).timeline
    pictures, moves = list(replay(timeline)), frames_saying(timeline, "diana.moved")
    assert moves
    for frame, values in moves:
        clusters, looks = pictures[frame]
        spokes = shapes(timeline, "stroke thin", frame)
        lengths = np.hypot(*(spokes[:, :2] - spokes[:, 2:4]).T)
        to_group = spokes[:, 4] == clusters[values["point"] - 1]
        assert to_group.sum() + 1 == np.sum(looks == SPLINTER)
        assert lengths[to_group].mean() == pytest.approx(values["to_splinter"])
        assert lengths[~to_group].mean() == pytest.approx(values["to_rest"])


def test_the_tree_grows_from_the_top_and_the_result_keeps_its_colours():
    scene = scene_of(DIANA, scatter(20), k=3)
    frame, values = frames_saying(scene.timeline, "diana.split")[1]
    assert values["clusters"] == 3
    np.testing.assert_array_equal(
        shapes(scene.timeline, "stroke", frame)[2::3, 1], scene.result.merges[-2:, 2]
    )
    np.testing.assert_array_equal(list(replay(scene.timeline))[frame][0], scene.result.labels)


@pytest.mark.parametrize("points", [[[1, 1]], [[1, 1]] * 3, [[0, 0], [1, 1]]])
def test_the_page_takes_the_smallest_clouds(points):
    *_, (clusters, _) = replay(scene_of(DIANA, points, k=1).timeline)
    assert not clusters.any()


@pytest.mark.parametrize("max_steps", [60, 10_000])
def test_no_split_is_made_ahead_of_its_step(max_steps):
    steps, clusters = cl.diana(scatter(100), 1, max_steps=max_steps), 1
    for step in steps:
        clusters = step.clusters if isinstance(step, Split) else clusters
        assert steps.gi_frame.f_locals["clusters"].state[SPLITS] == clusters - 1
