"""A run that is too long to send is folded: its frames are some of the whole run's, unchanged."""

import numpy as np
import pytest

from clustering.catalog import ALGORITHMS
from clustering.data.samples import make_sample
from clustering.timeline import timeline as timelines
from clustering.ui.packing import pack
from tests.scenes import replay, scene_of

POINTS = make_sample("blobs", 150, 0.8, 0)[["x", "y"]].to_numpy()
NOTES = ("player.steps_folded", "player.run_folded")


def pictures(timeline):
    """All that the browser shows at each frame."""
    sent = timeline.describe()
    for index, (frame, points) in enumerate(zip(sent["frames"], replay(timeline), strict=True)):
        yield {
            "says": [sentence for sentence in frame["says"] if sentence[0] not in NOTES],
            "points": np.array(points).tolist(),
            "shapes": [layer["rows"][slice(*layer["spans"][index])].tolist() for layer in sent["layers"]],
            "table": None if frame["table"] is None else sent["tables"][frame["table"]],
            "first_point": timeline.state_at(index, 0),
        }


@pytest.mark.parametrize("name", ALGORITHMS)
def test_folded_frames_are_frames_of_the_whole_run(name, monkeypatch):
    whole = scene_of(ALGORITHMS[name], POINTS).timeline
    monkeypatch.setattr(timelines, "MOST_BYTES", len(pack(whole.describe())) // 4)
    folded = scene_of(ALGORITHMS[name], POINTS).timeline
    assert folded.is_folded and not whole.is_folded

    expected, shown, frames = list(pictures(whole)), list(pictures(folded)), folded.describe()["frames"]
    step = -1
    for picture, frame in zip(shown[:-1], frames, strict=False):
        step += dict(frame["says"]).get("player.steps_folded", {"count": 1})["count"]
        assert picture == expected[step]
    assert shown[-1] == expected[-1]
    assert frames[-1]["says"][-1] == (
        "player.run_folded",
        {"steps": len(expected) - 1, "shown": len(shown) - 1},
    )
    if whole.edit_frame is not None:
        assert shown[folded.edit_frame] == expected[whole.edit_frame]


@pytest.mark.parametrize(
    ("name", "size", "settings"),
    [
        ("kmeans", 100, {"k": 30, "restarts": 20}),  # mostly cells and trails
        ("kmeans", 30_000, {"k": 8, "restarts": 3, "init": "k-means++"}),  # mostly points
        ("gaussian_mixture", 100, {"k": 40, "tol": 0.0, "max_iter": 60}),  # mostly tables and ellipses
    ],
)
def test_a_run_packs_within_the_limit(name, size, settings, monkeypatch):
    monkeypatch.setattr(timelines, "MOST_BYTES", 250_000)
    timeline = scene_of(ALGORITHMS[name], np.random.default_rng(0).random((size, 2)), **settings).timeline
    assert timeline.is_folded
    assert 60_000 < len(pack(timeline.describe())) < 275_000
