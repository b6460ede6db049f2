"""What every tab beside the plot promises."""

import numpy as np
import pytest

from clustering.catalog import ALGORITHMS, TABS
from clustering.locales import texts
from clustering.tabs.answers import Note, Question
from clustering.tabs.offered import tabs_of
from clustering.ui.links import follow_link
from clustering.ui.runs import Runs
from clustering.ui.visitor import Visitor
from tests.scenes import pack_finite, upload_of

PAIRS = [
    (tab, algorithm)
    for tab in TABS.values()
    for algorithm in ALGORITHMS.values()
    if tab.name in tabs_of(algorithm)
]
ODD_FILES = {
    "one point": "x,y,kind,class\n3,4,a,p\n",
    "one place": "x,y,kind,class\n" + "3,4,a,p\n" * 12,
    "two places": "x,y,kind,class\n" + "3,4,a,p\n5,1,b,q\n" * 6,
}


def answers(tab, visitor, algorithm):
    run = Runs().run(visitor.job(algorithm))
    assert run.problem is None
    return list(
        tab.answer(Question(run.job, run.scene, run.colors, len(run.scene.timeline.frames) - 1, (0,)))
    )


def keys_said(answer):
    return [words[0] for block in answer.blocks if isinstance(block, Note) for words in block.says]


@pytest.mark.parametrize(("tab", "algorithm"), PAIRS, ids=lambda each: each.name)
@pytest.mark.parametrize("file", ODD_FILES)
def test_data_with_next_to_no_spread_gets_an_answer(tab, algorithm, file):
    visitor = Visitor()
    visitor.bring(algorithm, upload_of(file, ODD_FILES[file].encode()))
    visitor.select(algorithm, numbers=("x", "y"), categories=("kind",), classes="class")
    visitor.choose(algorithm, {"k": "1"})
    *_, last = answers(tab, visitor, algorithm)
    assert last.blocks or last.puzzles
    assert last.progress is None
    assert pack_finite({"answer": last})
    for topic, name in (key.split(".") for key in keys_said(last)):
        assert topic in (*tab.topics, "player", algorithm.name, *algorithm.topics)
        assert name in texts(topic, "en")


@pytest.mark.parametrize(("sample", "hinted"), [("unequal_density", True), ("moons", False)])
def test_the_hint_that_no_single_eps_fits(sample, hinted):
    visitor, dbscan = Visitor(), ALGORITHMS["dbscan"]
    follow_link(visitor, dbscan, {"sample": sample})
    assert (
        "choose_eps.no_single_eps" in keys_said(answers(TABS["choose_eps"], visitor, dbscan)[-1])
    ) == hinted


@pytest.mark.parametrize(
    ("eps", "hint"), [("0.001", "all_noise"), ("0.06", "mostly_noise"), ("0.4", "done"), ("5", "one_cluster")]
)
def test_a_result_that_tells_nothing_gets_a_hint(eps, hint):
    visitor, dbscan = Visitor(), ALGORITHMS["dbscan"]
    follow_link(visitor, dbscan, {"sample": "moons", "eps": eps})
    assert Runs().run(visitor.job(dbscan)).scene.timeline.frames[-1]["says"][-1][0] == f"dbscan.{hint}"


def test_a_long_map_shows_progress_and_goes_on_where_it_stopped():
    visitor, dbscan = Visitor(), ALGORITHMS["dbscan"]
    follow_link(visitor, dbscan, {"sample": "moons", "size": "6000"})
    run = Runs().run(visitor.job(dbscan))
    assert next(TABS["eps_map"].answer(Question(run.job, run.scene, run.colors))).progress == 1 / 12
    visitor.choose(dbscan, {"eps": "1"})
    progress = [answer.progress for answer in answers(TABS["eps_map"], visitor, dbscan)]
    assert progress == [*np.arange(2, 13) / 12, None]


@pytest.mark.parametrize(("min_pts", "title"), [("5", "curve"), ("500", "curve_sampled")])
def test_a_k_distance_curve_that_would_take_long_is_sampled_and_says_so(min_pts, title):
    visitor, dbscan = Visitor(), ALGORITHMS["dbscan"]
    follow_link(visitor, dbscan, {"sample": "blobs", "size": "70000", "min_pts": min_pts})
    key, values = answers(TABS["choose_eps"], visitor, dbscan)[-1].blocks[0].chart.title
    assert key == f"choose_eps.{title}"
    assert (values["count"] == 70_000) == (title == "curve")
