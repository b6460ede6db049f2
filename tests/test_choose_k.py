from collections import Counter

import numpy as np
import pytest
from scipy.cluster.hierarchy import linkage
from sklearn.datasets import load_wine
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import scale

import clustering as cl
from benchmarks.labelled_sets import COMPACT_HELD_OUT, FIRST_UNSEEN_SEED, draw
from benchmarks.suggestions import k_is_right
from clustering.algorithms.gaussian_mixture.bic import bic
from clustering.catalog import ALGORITHMS, TABS
from clustering.data.tables import load_sample
from clustering.job import Job
from clustering.locales import texts
from clustering.metrics import estimates
from clustering.parameters import parse_settings
from clustering.tabs import choose_k, reruns, starts
from clustering.tabs.answers import Figure, Question
from clustering.tabs.offered import tabs_of
from clustering.tuning import k as tuning_k
from clustering.tuning.attempts import Outcome, local_optima
from clustering.tuning.elbow import bic_elbow, cost_elbow, widest_gap
from tests.scenes import cloud_of, pack_finite

RANDOM = np.random.default_rng(0)
WITH_K = [name for name, each in ALGORITHMS.items() if "k" in {one.name for one in each.parameters}]


def sample(name, size=200):
    return load_sample(name, size=size)[["x", "y"]].to_numpy()


def ask(name, cloud, **chosen):
    algorithm = ALGORITHMS[name]
    job = Job(algorithm, None, cloud, algorithm.complete(cloud, chosen), None)
    scene = algorithm.scene(cloud, job.values)
    return Question(job, scene, np.arange(scene.result.labels.max() + 1) % 12)


def blocks_of(tab, question):
    *_, answer = TABS[tab].answer(question)
    assert answer.progress is None
    pack_finite({"answer": answer})
    for topic, name in (key.split(".") for key, _ in answer.blocks[0].says):
        assert name in texts(topic, "en")
    return answer.blocks


def after(question, action):
    """The page once the click has been obeyed."""
    job = question.job
    changes, problems = parse_settings(job.algorithm.parameters, action.settings)
    assert not problems
    return ask(job.algorithm.name, job.cloud, **{**job.values, **changes})


def suggestion(name, points, **chosen):
    advice = blocks_of("choose_k", ask(name, cloud_of(points), **chosen))[0]
    return advice.button and int(advice.button[1].settings["k"]), advice.says[0][0]


def sweep_to(monkeypatch, most):
    monkeypatch.setattr(choose_k, "sweep_ends", lambda count: (min(most, count),) * 2)


@pytest.fixture
def brief(monkeypatch):
    sweep_to(monkeypatch, 8)
    monkeypatch.setattr(choose_k, "MOST_STARTS", 3)
    monkeypatch.setattr(starts, "MOST_STARTS", 8)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
def test_fifteen_blobs_have_their_elbow_at_fifteen_in_any_unit(unit):
    centers = np.mgrid[:5, :3].reshape(2, -1).T
    points = centers.repeat(20, axis=0) + np.random.default_rng(0).normal(0, 0.06, (300, 2))
    assert suggestion("kmeans", points * unit) == (15, "choose_k.sse_elbow")


@pytest.mark.parametrize("name", [name for name in WITH_K if ALGORITHMS[name].family != "categories"])
def test_blobs_have_an_elbow_and_uniform_points_have_none(name, brief):
    assert suggestion(name, sample("blobs"))[0] == 4
    assert suggestion(name, sample("uniform", 500)) == (None, "choose_k.no_elbow")


def test_a_second_look_undoes_an_unlucky_start(monkeypatch):
    centers = np.mgrid[:3, :2].reshape(2, -1).T
    points = centers.repeat(30, axis=0) + np.random.default_rng(0).normal(0, 0.08, (180, 2))
    chosen = {"init": "random", "method": "alternate"}
    costs = [cl.run(cl.kmedoids(points, 6, seed=seed, **chosen)).cost for seed in range(10)]
    assert costs[0] > 1.5 * min(costs)
    monkeypatch.setattr(choose_k, "WORK", 70_000)  # one start for each k
    assert suggestion("kmedoids", points, **chosen)[0] == 6


def test_smooth_curves_have_no_elbow_however_bent_they_look():
    ks = np.arange(1, 25)
    assert [cost_elbow(100 / ks**power) for power in (0.2, 1, 2)] == [None] * 3
    assert widest_gap(1 / np.sqrt(ks)) is None
    assert bic_elbow(100 * ks, 200) is None


def test_a_late_collapse_does_not_move_the_bic_elbow():
    assert bic_elbow([900, 700, 400, 420, 440, 460, 480, -500, -490, -480, -470], 200) == 3


@pytest.mark.parametrize("covariance", ["full", "diagonal", "spherical"])
def test_bic_equals_scikit_learns(covariance):
    points = sample("blobs")
    result = cl.run(cl.gaussian_mixture(points, 2, covariance=covariance, tol=1e-12))
    form = covariance.replace("diagonal", "diag")
    precisions = np.linalg.inv(result.covariances)
    precisions = {"full": precisions, "diag": precisions.diagonal(0, 1, 2), "spherical": precisions[:, 0, 0]}
    start = {
        "means_init": result.centers,
        "weights_init": result.weights,
        "precisions_init": precisions[form],
    }
    peer = GaussianMixture(2, covariance_type=form, **start)
    assert bic(result, covariance) == pytest.approx(peer.fit(points).bic(points), rel=1e-5)


def test_the_heights_are_scipys():
    points = sample("blobs", 40)
    picks = blocks_of("choose_k", ask("agnes", cloud_of(points), linkage="complete"))[1].picks
    assert [pick.y for pick in picks] == pytest.approx(linkage(points, "complete")[::-1, 2][:24])


@pytest.mark.parametrize(
    ("name", "chosen"),
    [
        *((name, {}) for name in WITH_K),
        ("kmeans", {"init": ((1, 1), (5, 5)), "k": 2}),
        ("kmeans", {"restarts": 5}),
        ("kmedoids", {"metric": "manhattan"}),
    ],
)
def test_a_click_gives_the_very_run_that_was_measured(name, chosen, brief):
    question = ask(name, cloud_of(sample("uniform", 60), ALGORITHMS[name].needs), **chosen)
    _, objective, silhouettes, *_ = blocks_of("choose_k", question)
    pick, scored = (next(each for each in chart.picks if each.x == 6) for chart in (objective, silhouettes))
    assert pick.action == scored.action
    page = after(question, pick.action)
    job, result = page.job, page.scene.result
    assert job.algorithm.objective.of(result, job.values) == pick.y
    if name == "kmodes":
        codes = job.cloud.table.apply(lambda column: column.factorize()[0])
        expected = silhouette_score(codes, result.labels, metric="hamming")
    else:
        expected = silhouette_score(job.cloud.points, result.labels, metric=chosen.get("metric", "euclidean"))
    assert scored.y == pytest.approx(expected)


def test_a_dropped_sweep_goes_on_and_moving_k_starts_no_other(monkeypatch, brief):
    tried, attempt = [], reruns.Reruns.attempt
    monkeypatch.setattr(
        reruns.Reruns, "attempt", lambda self, k, seed: tried.append(k) or attempt(self, k, seed)
    )
    monkeypatch.setattr(reruns, "SECONDS_BETWEEN_ANSWERS", -1)
    cloud = cloud_of(sample("blobs", 40))
    next(answer for answer in TABS["choose_k"].answer(ask("kmeans", cloud)) if answer.progress > 0.4)
    assert max(tried) == 4
    tried.clear()
    blocks_of("choose_k", ask("kmeans", cloud, k=2))
    assert set(tried) == {5, 6, 7, 8}
    tried.clear()
    blocks_of("choose_k", ask("kmeans", cloud, k=7, seed=9))
    assert not tried
    blocks_of("choose_k", ask("kmeans", cloud, init="farthest"))
    assert not tried
    blocks_of("choose_k", ask("kmeans", cloud, max_iter=5))
    assert tried == list(range(1, 9))


def test_two_visitors_of_one_cloud_share_a_sweep(monkeypatch, brief):
    finished, profile_of = [], choose_k.profile_of
    monkeypatch.setattr(
        choose_k,
        "profile_of",
        lambda job, labels: finished.append(labels.max() + 1) or profile_of(job, labels),
    )
    monkeypatch.setattr(reruns, "SECONDS_BETWEEN_ANSWERS", -1)
    cloud = cloud_of(sample("blobs", 40))
    slow = TABS["choose_k"].answer(ask("kmeans", cloud))
    next(answer for answer in slow if answer.progress > 0.2)
    advice = blocks_of("choose_k", ask("kmeans", cloud))[0]
    finished.clear()
    assert list(slow)[-1].blocks[0] == advice
    assert len(finished) <= 1  # only the k that it had begun


@pytest.mark.parametrize(
    ("points", "k"),
    [
        (scale(load_wine().data), 3),
        (np.mgrid[:10, :5].reshape(2, -1).T.repeat(8, axis=0) + RANDOM.normal(0, 0.08, (400, 2)), 50),
        (RANDOM.normal(size=(7, 64)).repeat(30, axis=0) + RANDOM.normal(size=(210, 64)), 7),
        (RANDOM.random((150, 2)), None),
        (RANDOM.random((150, 2)) * (10, 1), None),
        (RANDOM.random((150, 10)), None),
    ],
)
def test_the_library_and_the_tab_suggest_the_right_k(points, k):
    assert cl.suggest_k(points) == suggestion("kmeans", points, init="random")[0] == k


def test_the_library_and_the_tab_take_the_same_sample(monkeypatch):
    for module in (choose_k, tuning_k):
        monkeypatch.setattr(module, "MOST_ROWS", 50)
    points, seen, kmeans = sample("blobs"), [], tuning_k.kmeans
    monkeypatch.setattr(tuning_k, "kmeans", lambda rows, k: seen.append(rows) or kmeans(rows, k))
    assert cl.suggest_k(points) == 4
    assert np.array_equal(seen[0], cloud_of(points).sample(50).points)


def test_the_suggested_k_is_right_on_most_generated_sets():
    drawn = [draw(name, FIRST_UNSEEN_SEED) for name in COMPACT_HELD_OUT]
    assert np.mean([k_is_right(points[:1000], classes) for points, classes in drawn]) >= 0.7


@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2]] * 50, [0, 1]])
def test_too_little_data_has_no_suggested_k(points):
    assert cl.suggest_k(points) is None


@pytest.mark.parametrize("points", [[], [1, np.nan], ["a", "b"]])
def test_suggest_k_refuses_bad_input(points):
    with pytest.raises(cl.InputError):
        cl.suggest_k(points)


def test_large_data_is_swept_on_a_sample_and_a_click_sets_only_k(monkeypatch, brief):
    monkeypatch.setattr(choose_k, "MOST_ROWS", 100)
    monkeypatch.setattr(reruns, "SECONDS_BETWEEN_ANSWERS", -1)  # so that it also draws the empty curve
    monkeypatch.setattr(choose_k, "MOST_STARTS", 1)
    cloud = cloud_of(sample("blobs", 400))
    advice, objective, *_, remarks = blocks_of("choose_k", ask("kmeans", cloud, k=2))
    assert advice.button[1].settings == {"k": "4"}
    assert objective.picks[0].y == pytest.approx(100 * cloud.sample(100).points.var(axis=0).sum())
    assert len(objective.chart.traces) == 1  # no ring
    assert (remarks.says[0], remarks.button) == (("choose_k.how_sampled", {"count": 100}), None)


def test_an_estimated_silhouette_says_so(monkeypatch):
    sweep_to(monkeypatch, 2)
    monkeypatch.setattr(estimates, "EXACT_POINTS", 100)
    *_, curve, _, remarks = blocks_of("choose_k", ask("kmeans", cloud_of(sample("blobs"))))
    assert curve.chart.title[0] == "choose_k.silhouettes_estimated"
    assert "scores.estimated" in dict(remarks.says)


@pytest.mark.parametrize("name", WITH_K)
@pytest.mark.parametrize("points", [[[1, 2]], [[1, 2]] * 5, [[0, 0], [1, 1]], [[0, 0], [1, 1]] * 4])
def test_the_least_data_gets_an_answer(name, points, brief):
    question = ask(name, cloud_of(points, ALGORITHMS[name].needs), k=1)
    assert isinstance(blocks_of("choose_k", question)[1], Figure)
    if "starts" in tabs_of(question.job.algorithm):
        assert len(blocks_of("starts", question)[1].tiles) == 1


def test_the_gallery_counts_the_optima_of_a_rectangle_and_keeps_the_colours():
    corners = [[0, 0], [0, 1], [3, 0], [3, 1]]
    question = ask("kmeans", cloud_of(corners), k=2, init="first")
    reached = Counter(cl.run(cl.kmeans(corners, 2, init="random", seed=seed)).sse for seed in range(50))
    tiles = blocks_of("starts", question)[1].tiles
    assert [tile.caption[1]["count"] for tile in tiles] == [reached[1], reached[9]]
    assert [after(question, tile.action).scene.result.sse for tile in tiles] == [1, 9]
    assert [tile.is_current for tile in tiles] == [False, True]
    assert list(tiles[1].colors - 1) == list(question.scene.result.labels)


def test_renumbered_clusters_and_a_stray_border_point_are_one_optimum():
    halves = np.arange(200) // 100
    strayed, other = np.append(1, halves[1:]), np.arange(200) % 2
    labels = [other, strayed, 1 - halves, halves]
    optima = local_optima(
        Outcome(2, seed, *each) for seed, each in enumerate(zip([9, 2, 1, 1], labels, strict=True))
    )
    assert [(each.best.seed, each.count) for each in optima] == [(2, 3), (0, 1)]
