import re
from itertools import pairwise, permutations

import numpy as np
import pytest
from scipy.cluster.hierarchy import cut_tree
from scipy.sparse.csgraph import shortest_path
from scipy.spatial.distance import cdist
from scipy.stats import multivariate_normal

import clustering as cl
from clustering.catalog import ALGORITHMS
from clustering.data.selection import make_cloud
from clustering.job import Job
from clustering.locales import text
from clustering.tabs.answers import Note, Question
from clustering.tabs.point import POINT
from clustering.timeline.panels import Cell, Table
from tests.scenes import built_in_table, cloud_of, frames_saying, pack_finite, replay, shapes

POINTS = np.random.default_rng(1).normal(size=(40, 2))


class Asker:
    """A run, and what its tab says. Steps count from the end when negative."""

    def __init__(self, name, points=None, **chosen):
        algorithm = ALGORITHMS[name]
        if points is None:
            self.cloud = make_cloud(*built_in_table("watermelon", "en"), algorithm.needs)
        else:
            self.cloud = cloud_of(points, algorithm.needs)
        self.job = Job(algorithm, None, self.cloud, algorithm.complete(self.cloud, chosen), None)
        self.scene = algorithm.scene(self.cloud, self.job.values)
        self.steps = range(len(self.scene.timeline.frames))

    def __call__(self, *points, step=-1):
        (answer,) = POINT.answer(Question(self.job, self.scene, np.arange(0), self.steps[step], points))
        return answer


def said(answer):
    notes = [block for block in answer.blocks if isinstance(block, Note)]
    return {key.removeprefix("explain."): values for note in notes for key, values in note.says}


def rows(answer):
    return next(block for block in answer.blocks if isinstance(block, Table)).rows


def column(answer, place):
    return [float(row.cells[place]) for row in rows(answer)]


def lit(answer):
    (place,) = (place for place, row in enumerate(rows(answer)) if row.style == "lit")
    return place


def drawn(answer, kind):
    return [row for layer in answer.layers if layer.kind == kind for row in layer.describe()["rows"]]


def assert_fillable(words):
    if isinstance(words, Cell):
        assert_fillable(words.words)
    elif isinstance(words, tuple):
        key, values = words
        assert set(re.findall(r"\{(\w+)", text(key, "en"))) <= values.keys(), key
        for value in values.values():
            assert_fillable(value)


@pytest.mark.parametrize("name", ALGORITHMS)
@pytest.mark.parametrize(
    ("points", "k"),
    [(POINTS[:12], 3), (POINTS.reshape(-1, 4)[:9], 2), (POINTS[:9, :1], 2), ([[1, 2]], 1), ([[1, 2]] * 6, 1)],
    ids=["flat", "wide", "one column", "one point", "identical"],
)
def test_every_explainer_has_an_answer_at_every_step(name, points, k):
    has_k = any(each.name == "k" for each in ALGORITHMS[name].parameters)
    ask = Asker(name, points, **({"k": k} if has_k else {}))
    for step in ask.steps[:: 1 + len(ask.steps) // 40]:
        for chosen in [(), (0,), (0, len(points) - 1)]:
            answer = ask(*chosen, step=step)
            pack_finite({"answer": answer})
            assert said(answer)
            for block in answer.blocks:
                is_note = isinstance(block, Note)
                cells = block.says if is_note else [cell for row in block.rows for cell in row.cells]
                for words in cells if is_note else [block.title, *block.header, *cells]:
                    assert_fillable(words)


@pytest.mark.parametrize(
    ("name", "settings", "oracle"),
    [
        ("kmeans", {"restarts": 2, "init": "k-means++"}, {}),
        ("bisecting_kmeans", {"k": 13}, {}),
        ("kmedoids", {"metric": "manhattan", "init": "first"}, {"metric": "cityblock"}),
        ("kmedoids", {"metric": "chebyshev", "method": "alternate"}, {"metric": "chebyshev"}),
        (
            "kmedoids",
            {"metric": "minkowski", "weights": (2, 1)},
            {"metric": "minkowski", "p": 3, "w": (2, 1)},
        ),
    ],
)
def test_distances_are_to_the_centres_on_screen(name, settings, oracle):
    ask = Asker(name, POINTS, **settings)
    for step, (clusters, _) in zip(ask.steps, replay(ask.scene.timeline), strict=True):
        centers = shapes(ask.scene.timeline, "center", step)[:, :2]
        for point in range(0, 40, 7):
            answer = ask(point, step=step)
            if not len(centers):
                assert "too_early" in said(answer)
                continue
            expected = cdist(POINTS[[point]], centers, **oracle)[0]
            assert column(answer, 1) == pytest.approx(expected)
            assert lit(answer) == expected.argmin()
            assert ("settled" in said(answer)) == (clusters[point] == expected.argmin())
            assert drawn(answer, "segments")[-1][:4] == pytest.approx([*POINTS[point], *centers[lit(answer)]])


@pytest.mark.parametrize(
    ("settings", "working"),
    [
        ({}, "√(3² + 4²)"),
        ({"metric": "manhattan", "weights": (2, 1)}, "2 × 3 + 4"),
        ({"metric": "chebyshev"}, "max(3, 4)"),
        ({"metric": "minkowski", "weights": (0, 1)}, "(4^3)^(1/3)"),
    ],
)
def test_the_nearest_distance_is_written_out(settings, working):
    answer = Asker("kmedoids", [[0, 0], [0, 0], [3, 4]], k=1, **settings)(2)
    assert said(answer)["working"]["working"] == working


def test_a_trial_split_leaves_each_point_nearer_to_its_own_half():
    ask = Asker("bisecting_kmeans", POINTS)
    _, leaves = list(replay(ask.scene.timeline))[1]
    trials = [said(ask(point, step=1))["trial"] for point in range(40)]
    assert [trial["leaving"] < trial["staying"] for trial in trials] == leaves.astype(bool).tolist()


def test_the_books_lvq_distances():
    answer = Asker("lvq", init=(4, 11, 17, 22, 28), prototypes=5, order=(0,))(0, step=2)
    assert column(answer, 1) == pytest.approx([0.283, 0.506, 0.434, 0.260, 0.032], abs=6e-4)
    assert said(answer)["classified"]["index"] == 4


def test_the_books_posteriors():
    means = ((0.403, 0.237), (0.714, 0.346), (0.532, 0.472))
    ask = Asker("gaussian_mixture", init=means, variance=0.1, max_iter=2)
    densities = np.array([multivariate_normal(mean, 0.1).pdf([0.697, 0.460]) for mean in means])
    answer = ask(0, step=1)
    assert column(answer, 2) == pytest.approx(densities, rel=5e-3)
    assert column(answer, 3) == pytest.approx(densities / 3, rel=5e-3)
    assert column(answer, 4) == [0.219, 0.404, 0.377]
    assert column(ask(0, step=2), 1) == [0.361, 0.323, 0.316]


def test_a_window_moves_to_the_mean_of_its_points_and_the_point_joins_a_mode():
    ask = Asker("mean_shift", POINTS, bandwidth=1.0)
    mean = POINTS[cdist(POINTS[[5]], POINTS)[0] <= 1].mean(axis=0)
    assert drawn(ask(5, step=2), "circles")[0][:2] == pytest.approx(mean)
    assert column(ask(5), 1) == pytest.approx(cdist(POINTS[[5]], ask.scene.result.centers)[0])


def test_only_the_nearest_of_many_modes_are_listed():
    answer = Asker("mean_shift", POINTS, bandwidth=1e-3)(30)
    assert sorted(column(answer, 1)) == pytest.approx(np.sort(cdist(POINTS[[30]], POINTS)[0])[:15])


@pytest.mark.parametrize(("name", "settings"), [("kmodes", {}), ("kprototypes", {"gamma": 0.7})])
def test_the_rows_own_costs_add_up_to_the_runs(name, settings):
    ask = Asker(name, POINTS, **settings)
    answers = [ask(point) for point in range(40)]
    assert [lit(answer) for answer in answers] == ask.scene.result.labels.tolist()
    assert sum(column(answer, -1)[lit(answer)] for answer in answers) == pytest.approx(ask.scene.result.cost)


@pytest.mark.parametrize("name", ["agnes", "diana"])
def test_the_next_fork_is_the_next_change_of_the_points_cluster(name):
    ask = Asker(name, POINTS[:9])
    merges = ask.scene.result.merges
    levels = cut_tree(merges).T  # by merges made
    for step, (colors, looks) in zip(ask.steps, replay(ask.scene.timeline), strict=True):
        if looks.any():  # a splinter group has its colour before it is a cluster
            continue
        made = 9 - len(set(colors[colors >= 0])) - np.count_nonzero(colors < 0)
        for point in range(9):
            sizes = (levels == levels[:, [point]]).sum(axis=1)
            forks = np.flatnonzero(np.diff(sizes))
            coming = forks[forks >= made][:1] if name == "agnes" else forks[forks < made][-1:]
            says = said(ask(point, step=step))
            heights = [says[key]["height"] for key in ("next_joins", "next_parts") if key in says]
            assert heights == merges[coming, 2].tolist()
            if sizes[made] > 1:
                members = np.flatnonzero(levels[made] == levels[made, point]) + 1
                assert says["member"]["name"] == "{" + ", ".join(map(str, members)) + "}"


def test_dianas_mean_distances_are_those_that_move_the_next_point():
    ask = Asker("diana", POINTS[:12])
    moves = frames_saying(ask.scene.timeline, "diana.moved")
    assert moves
    for step, move in moves:
        means = said(ask(move["point"] - 1, step=step - 1))["mean_to_sides"]
        assert (means["rest"], means["group"]) == pytest.approx((move["to_rest"], move["to_splinter"]))


def test_the_books_contested_points():
    ask = Asker("dbscan", eps=0.11, min_pts=5)
    assert [row + 1 for row in drawn(ask(), "spots")] == [4, 7, 23]
    assert [point + 1 for point in range(30) if "order_decides" in said(ask(point))] == [4, 7, 23]


def test_contested_points_are_those_near_cores_of_two_clusters():
    points = np.random.default_rng(0).uniform(size=(1500, 2))
    ask = Asker("dbscan", points, eps=0.03, min_pts=6)
    labels, core = ask.scene.result.labels, ask.scene.result.core
    near = cdist(points, points) <= 0.03
    expected = [row for row in np.flatnonzero(~core) if len(set(labels[near[row] & core])) > 1]
    assert len(expected) > 5
    assert drawn(ask(), "spots") == expected


def test_a_point_is_described_as_it_stands_at_the_step():
    ask = Asker("dbscan", eps=0.11, min_pts=5)
    stories = {
        point: list(dict.fromkeys(next(iter(said(ask(point - 1, step=step)))) for step in ask.steps))
        for point in (1, 5, 11)
    }
    assert stories == {
        1: ["unvisited", "noise_so_far", "border"],
        5: ["unvisited", "queued", "core"],
        11: ["unvisited", "noise"],
    }


@pytest.mark.parametrize(
    ("points", "eps", "settings"),
    [
        (POINTS, 0.3, {}),
        (POINTS, 0.3, {"metric": "manhattan", "weights": (3, 1)}),
        (POINTS, 0.3, {"metric": "minkowski"}),
        (POINTS.round(1), 0.2, {"metric": "chebyshev"}),
        (POINTS.round(1) / 100 + 1.7e9, 0.002, {}),
        (POINTS * 20, 600, {"metric": "great_circle"}),
    ],
)
def test_noise_joins_a_cluster_at_the_offered_eps_and_not_just_below(points, eps, settings):
    ask = Asker("dbscan", points, eps=eps, min_pts=4, **settings)

    def label_at(eps, point):
        return cl.run(ask.job.algorithm.steps(ask.cloud, {**ask.job.values, "eps": eps})).labels[point]

    noise = np.flatnonzero(ask.scene.result.labels < 0)
    assert len(noise) > 10
    for point in noise:
        answer = ask(point)
        offered = float(answer.blocks[0].button[1].settings["eps"])
        assert offered == said(answer)["joins_at"]["eps"]
        assert label_at(offered, point) >= 0
        last_digit = 10 ** (np.ceil(np.log10(offered)) - 4)
        assert label_at(offered - last_digit, point) == -1


def test_typed_decimals_join_as_on_paper():
    points = [[0.7, 0], [0.8, 0], [0.9, 0]]
    assert said(Asker("dbscan", points, eps=0.05, min_pts=3)(0))["joins_at"]["eps"] == 0.1
    assert "never_joins" in said(Asker("dbscan", points, eps=0.05, min_pts=4)(0))


def test_every_pair_of_melons_is_related_as_the_definitions_say():
    ask = Asker("dbscan", eps=0.11, min_pts=5)
    points = ask.cloud.points
    near = cdist(points, points) <= 0.11
    direct = near & (near.sum(axis=1) >= 5)[:, None]
    links = shortest_path(direct, unweighted=True)
    reaches = np.isfinite(links) & direct.any(axis=1)[:, None]
    for first, second in permutations(range(30), 2):
        answer = ask(first, second)
        connected = (reaches[:, first] & reaches[:, second]).any()
        assert [[cell.words[0] == "explain.yes" for cell in row.cells[1:]] for row in rows(answer)] == [
            [direct[first, second], direct[second, first]],
            [reaches[first, second], reaches[second, first]],
            [connected, connected],
        ]
        arrows = [cdist(row[:4].reshape(2, 2), points).argmin(axis=1) for row in drawn(answer, "arrows")]
        assert all(direct[start, end] for start, end in arrows)
        assert ({first, second} <= set(np.ravel(arrows))) == connected
        if reaches[first, second]:
            assert len(arrows) == links[first, second]
            assert all(before[1] == after[0] for before, after in pairwise(arrows))


def test_a_long_chain_is_drawn_with_fewer_arrows():
    answer = Asker("dbscan", [[x, 0] for x in range(3000)], eps=1, min_pts=2)(0, 2999)
    arrows = drawn(answer, "arrows")
    assert said(answer)["chain"]["count"] == 2999
    assert len(arrows) <= 500
    assert (arrows[0][0], arrows[-1][2]) == (0, 2999)
