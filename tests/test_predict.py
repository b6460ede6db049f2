import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import cdist

from clustering.catalog import ALGORITHMS
from clustering.tabs.answers import Question
from clustering.tabs.predict import PREDICT
from clustering.ui.links import follow_link
from clustering.ui.visitor import Visitor
from tests.scenes import pack_finite


def quiz_of(name, **query):
    visitor, algorithm = Visitor(), ALGORITHMS[name]
    follow_link(visitor, algorithm, {key: str(value) for key, value in query.items()})
    job = visitor.job(algorithm)
    scene = algorithm.scene(job.cloud, job.values)
    (quiz,) = PREDICT.answer(Question(job, scene, np.zeros(0)))
    pack_finite({"answer": quiz})
    return job.cloud, scene.timeline, quiz


def clusters_at(timeline, frame):
    return np.array([timeline.state_at(frame, point)[0] for point in range(timeline.size)])


@pytest.mark.parametrize(
    "query",
    [
        {"size": 80, "init": "first"},
        {"sample": "iris", "init": "first"},
        {"size": 60, "init": "0,0;9,9;99,99"},
    ],
)
def test_a_centre_goes_to_the_mean_of_the_points_on_screen(query):
    cloud, timeline, quiz = quiz_of("kmeans", **query)
    assert quiz.puzzles
    for puzzle in quiz.puzzles:
        members = clusters_at(timeline, puzzle.frame - 1) == puzzle.asks[0][1]["center"]
        assert puzzle.answer.xy == pytest.approx(cloud.xy[members].mean(axis=0))
        assert np.linalg.norm(np.subtract(puzzle.answer.xy, puzzle.answer.start)) > puzzle.answer.tolerance
        assert timeline.frames[puzzle.frame]["says"][0][0] == "kmeans.moved"


@pytest.mark.parametrize(
    ("sample", "eps", "metric", "order"),
    [
        ("watermelon", 0.11, "euclidean", "rows"),
        ("watermelon", 0.1505, "manhattan", "random"),
        ("iris", 0.45, "euclidean", "rows"),
    ],
)
def test_core_questions_have_both_answers_and_come_just_before_the_visit(sample, eps, metric, order):
    cloud, timeline, quiz = quiz_of("dbscan", sample=sample, eps=eps, min_pts=5, metric=metric, order=order)
    counts = (cdist(cloud.points, cloud.points, metric.replace("manhattan", "cityblock")) <= eps).sum(axis=1)
    assert {puzzle.answer.yes for puzzle in quiz.puzzles} == {True, False}
    for puzzle in quiz.puzzles:
        number = puzzle.asks[0][1]["point"]
        assert puzzle.answer.yes == (counts[number - 1] >= 5)
        assert puzzle.why[0][1]["count"] == counts[number - 1]
        assert timeline.frames[puzzle.frame]["says"][0][1]["point"] == number


@pytest.mark.parametrize("method", ["single", "complete", "average", "ward"])
@pytest.mark.parametrize("size", [9, 90])
def test_the_right_pair_is_scipys_next_merge(method, size):
    cloud, timeline, quiz = quiz_of("agnes", sample="blobs", size=size, linkage=method)
    tree = linkage(cloud.points, method)
    assert len(quiz.puzzles) >= 7
    for puzzle in quiz.puzzles:
        pair, left = puzzle.answer, len(puzzle.answer.names)
        ((first, second),) = pair.right
        assert pair.apart[first, second] == pytest.approx(tree[size - left, 2])
        merged = fcluster(tree, left - 1, "maxclust")
        assert len(set(merged[np.isin(pair.group_of, [first, second])])) == 1
        assert timeline.frames[puzzle.frame]["says"][0][1]["distance"] == pytest.approx(tree[size - left, 2])


@pytest.mark.parametrize("name", [name for name, each in ALGORITHMS.items() if each.questions])
def test_one_point_is_no_trouble(name):
    _, _, quiz = quiz_of(name, sample="blobs", size=1, k=1)
    assert bool(quiz.puzzles) != bool(quiz.blocks)


def test_too_many_points_get_a_reason():
    _, _, quiz = quiz_of("dbscan", sample="blobs", size=1001)
    assert quiz.blocks[0].says[0][0] == "predict.too_many"
