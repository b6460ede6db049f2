import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.cluster import DBSCAN, KMeans
from sklearn.metrics import rand_score

from clustering.locales import LANGUAGES
from clustering.teaching.exercises.marking import find_mistakes
from clustering.teaching.exercises.paper import sheet_html, solution_html
from clustering.teaching.exercises.problems import EXERCISES, make_problem
from clustering.timeline.wording import spell_out

SEEDS = range(6)


def peer_labels(problem, points):
    settings = problem.settings
    if problem.algorithm == "kmeans":
        return KMeans(settings["k"], init=np.array(settings["init"]), n_init=1, tol=0).fit_predict(points)
    if problem.algorithm == "dbscan":
        return DBSCAN(settings["eps"], min_samples=settings["min_pts"]).fit_predict(points)
    return fcluster(linkage(points, settings["linkage"]), settings["k"], "maxclust") - 1


def core_of(problem):
    return problem.result.core if problem.algorithm == "dbscan" else []


def hint_for(problem, labels, core=()):
    return find_mistakes(problem, list(labels), core)[-1][0].removeprefix("exercises.")


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("seed", SEEDS)
def test_no_tie_decides_so_a_peers_answer_is_right_after_a_shuffle_and_a_nudge(name, seed):
    problem, rng = make_problem(name, seed), np.random.default_rng(seed)
    assert (problem.points % 1 == 0).all()
    assert pdist(problem.points).min() >= 1
    for _ in range(4):
        order = rng.permutation(len(problem.points))
        nudged = problem.points[order] + rng.uniform(-0.003, 0.003, problem.points.shape)
        labels = peer_labels(problem, nudged)[order.argsort()]
        assert find_mistakes(problem, labels.tolist(), core_of(problem)) == []


@pytest.mark.parametrize("name", EXERCISES)
def test_only_the_right_partition_passes_and_every_other_gets_a_hint(name):
    rng = np.random.default_rng(0)
    for seed in SEEDS:
        problem = make_problem(name, seed)
        right = peer_labels(problem, problem.points)
        choices = [-1, 0, 1, 2] if name == "dbscan" else range(problem.settings["k"])
        for _ in range(30):
            labels = np.where(rng.random(len(right)) < 0.25, rng.choice(choices, len(right)), right)
            is_right = rand_score(labels, right) == 1 and ((labels < 0) == (right < 0)).all()
            mistakes = find_mistakes(problem, labels.tolist(), core_of(problem))
            assert len(mistakes) == (0 if is_right else 2)
            assert all(spell_out(mistake, language) for mistake in mistakes for language in LANGUAGES)


def test_hints_name_the_usual_slips():
    problem = make_problem("kmeans", 0)
    first_round = np.linalg.norm(problem.points[:, None] - problem.settings["init"], axis=2).argmin(axis=1)
    assert hint_for(problem, first_round) == "stopped_early"
    assert hint_for(problem, [0] * 7) == "wrong_count"
    assert hint_for(problem, [0] * 6 + [None]) == "unanswered"

    problem = make_problem("dbscan", 0)
    labels, core = problem.result.labels, problem.result.core
    assert hint_for(problem, labels, np.zeros_like(core)) == "is_core"
    assert hint_for(problem, np.minimum(labels, 0), core) == "unconnected"
    assert hint_for(problem, np.maximum(labels, 0), core) == "unreached"

    hints = set()
    for seed in range(0, 24, 3):  # these ask for single linkage, and have no tie in complete linkage
        problem = make_problem("agnes", seed)
        labels = fcluster(linkage(problem.points, "complete"), problem.settings["k"], "maxclust") - 1
        if rand_score(labels, problem.result.labels) < 1:
            hints.add(hint_for(problem, labels))
    assert hints == {"other_linkage"}


def test_the_key_has_scipys_merge_heights():
    problem = make_problem("agnes", 2)
    for height in linkage(problem.points, "average")[:4, 2]:
        assert f"at {height:.2f}".removesuffix(".00") in solution_html(problem, "en")


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_sheet_keeps_the_answers_to_its_key(language):
    problems = [make_problem(name, seed) for name in EXERCISES for seed in SEEDS]
    questions, key = sheet_html(problems, language).split("</article><article>")
    answer = {"en": "Answer:", "zh": "答："}[language]
    assert (questions.count("<svg"), questions.count(answer), key.count(answer)) == (18, 0, 18)
