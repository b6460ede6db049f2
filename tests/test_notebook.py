import base64
import gzip
import json
import re
import struct
import subprocess
import sys
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest

import clustering as cl
from clustering.export.calls import job_of
from tests.scenes import replay

RNG = np.random.default_rng(5)
POINTS = RNG.normal(size=(30, 2)) + RNG.choice([0, 6], (30, 1))
WIDE = RNG.normal(size=(30, 4))
KINDS = [[RNG.choice(np.array([1, "1", None, "a ", "a"], object)) for _ in range(3)] for _ in range(30)]
MIXED = pd.DataFrame({"kind": RNG.choice(list("uvw"), 30), "x": POINTS[:, 0], 7: RNG.integers(2, size=30)})

CALLS = [
    lambda: cl.kmeans(POINTS, k=3),
    lambda: cl.kmeans(WIDE, np.int64(2), init=WIDE[:2]),
    lambda: cl.kmeans([0, 1, 10, 11], 2),
    lambda: cl.kmeans([[1, 1]], 1),
    lambda: cl.bisecting_kmeans(pd.DataFrame(POINTS, columns=["a", "a"]), 3),
    lambda: cl.kmedoids(POINTS, 2, init=[0, 5], metric=cl.Minkowski(3, np.array([1, 2]))),
    lambda: cl.kmedoids(MIXED, 2, metric=cl.MinkovDM(7)),
    lambda: cl.gaussian_mixture(POINTS.tolist(), 2),
    lambda: cl.mean_shift(POINTS),
    lambda: cl.dbscan(POINTS, np.float64(1), 3, order=[4], metric="chebyshev"),
    lambda: cl.dbscan(POINTS, 150, 3, metric="great_circle"),
    lambda: cl.agnes(POINTS, height=2.0, linkage="complete"),
    lambda: cl.agnes(MIXED[["kind", 7]], 2, metric=cl.MinkovDM(7)),
    lambda: cl.diana(POINTS, 2),
    lambda: cl.kmodes(KINDS, 3),
    lambda: cl.kmodes(KINDS, 2, init=KINDS[:2]),
    lambda: cl.kprototypes(MIXED, 2, categorical=["kind", 7]),
    lambda: cl.kprototypes(MIXED, 2, init=MIXED[:2], gamma=0.5),
    lambda: cl.lvq(POINTS, iter(MIXED["kind"]), draws=20),
]


def message_in(page):
    return unpack(gzip.decompress(base64.b64decode(re.search(r'id="run">[^,]*,([^<]*)', page)[1])))


def unpack(packed):
    start = 4 + struct.unpack_from("<I", packed)[0]

    def with_parts(value):
        part = value.get("$packed")
        return unpack(packed[start + part["start"] :][: part["bytes"]]) if part else value

    return json.loads(packed[4:start], object_hook=with_parts)


def tags_in(markup):
    parser, tags = HTMLParser(), []
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(markup)
    return tags


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call().__name__)
def test_the_player_shows_the_run_that_the_call_gives(call):
    job, labels = job_of(call()), cl.run(call()).labels
    scene = job.algorithm.scene(job.cloud, job.values)
    assert scene.result.labels.tolist() == labels.tolist()
    if job.algorithm.name != "lvq":  # its colours are classes
        *_, (clusters, _) = replay(scene.timeline)
        assert clusters.tolist() == labels.tolist()

    message = message_in(cl.show(call(), language="zh").page)
    said = {key for frame in message["scene"]["frames"] for key, _ in frame["says"]}
    assert all(key.split(".")[1] in message["texts"][key.split(".")[0]] for key in said)


def test_it_is_one_frame_holding_the_page_that_it_saves(tmp_path):
    steps = cl.kmeans(pd.DataFrame(POINTS, columns=["</script><img src=x>", '"密度']), 2)
    shown = cl.show(steps)
    shown.save(tmp_path / "run.html")
    ((tag, attributes),) = tags_in(shown._repr_html_())
    assert (tag, attributes["srcdoc"]) == ("iframe", (tmp_path / "run.html").read_text(encoding="utf-8"))
    assert "img" not in dict(tags_in(shown.page))
    assert message_in(shown.page)["axes"] == ["</script><img src=x>", '"密度']
    assert len(cl.run(steps).labels) == len(POINTS)


def started():
    steps = cl.kmeans(POINTS, 2)
    next(steps)
    return steps


@pytest.mark.parametrize(
    ("steps", "says"),
    [
        (started, "already started"),
        (lambda: cl.run(cl.kmeans(POINTS, 2)), "takes a call"),
        (lambda: (point for point in POINTS), "takes a call"),
        (lambda: cl.gaussian_mixture(POINTS, 0), "k must"),
        (lambda: cl.kmeans("words", 2), "points"),
        (lambda: cl.dbscan(MIXED, 1, 2, metric=cl.MinkovDM(7)), "cannot draw"),
        (lambda: cl.diana(np.arange(6000), 2), "5,?000"),
    ],
)
def test_bad_input_gets_a_plain_message(steps, says):
    with pytest.raises(cl.InputError, match=says):
        cl.show(steps())


def test_show_is_loaded_on_first_use_and_needs_no_streamlit():
    loaded = "print(*sorted({'streamlit', 'plotly', 'pandas'} & set(sys.modules)), '.')"
    code = f"import sys, clustering; {loaded}; clustering.show; {loaded}"
    before, after = subprocess.check_output([sys.executable, "-c", code], text=True).splitlines()
    assert before == "."
    assert "streamlit" not in after
