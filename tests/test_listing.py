import inspect
import linecache
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest

import clustering
from clustering.algorithms.dbscan.algorithm import State
from clustering.catalog import PAGES
from clustering.export.listing import listing_of, sentence_keys, step_marks
from clustering.parameters import Choice
from tests.scenes import cloud_of

ROOT = Path(clustering.__file__).parent.parent
POINTS = np.random.default_rng(3).normal(size=(40, 2))
CASES = [
    *((name, {}) for name in PAGES),
    *(
        (name, {each.name: option})
        for name in PAGES
        for each in PAGES[name].parameters
        if isinstance(each, Choice) and each.name in ("init", "method", "linkage", "kernel")
        for option in each.options[1:]
    ),
    *((name, {"restarts": 2, "max_iter": 1}) for name in ("kmeans", "kmodes", "kprototypes")),
    *((name, {"max_iter": 1}) for name in ("kmedoids", "gaussian_mixture", "mean_shift")),
    ("kmeans", {"tol": 0.5}),
    ("kmeans", {"k": 3, "init": ((0, 0), (1, 0), (90, 90))}),
    ("kmedoids", {"method": "alternate", "max_iter": 1}),
]


def lit_lines(listing, frame):
    """The file, number and text of each line that the player lights."""
    lines = [
        (ROOT / function.file, function.start + offset, "".join(text for _, text in parts))
        for function in listing.functions
        for offset, parts in enumerate(function.lines)
    ]
    return [lines[index] for key, _ in frame["says"] for index in listing.lit.get(key, ())]


def set_up(name, chosen):
    cloud = cloud_of(POINTS, PAGES[name].needs)
    values = PAGES[name].complete(cloud, chosen)
    return cloud, values, listing_of(PAGES[name], values)


def lines_run(work, functions, monkeypatch):
    """What `work` returns, and the lines of these functions that Python ran. Kernels run uncompiled."""
    for function in filter(lambda function: hasattr(function, "py_func"), functions):
        monkeypatch.setattr(sys.modules[function.__module__], function.__name__, function.py_func)
    files, seen = {inspect.getfile(inspect.unwrap(function)) for function in functions}, set()

    def trace(frame, event, argument):
        if frame.f_code.co_filename in files:
            seen.add((Path(frame.f_code.co_filename), frame.f_lineno))
            return trace
        return None

    earlier = sys.gettrace()
    sys.settrace(trace)
    try:
        return work(), seen
    finally:
        sys.settrace(earlier)


@pytest.mark.parametrize(("name", "chosen"), CASES, ids=str)
def test_every_step_lights_real_lines_that_the_run_went_through(name, chosen, monkeypatch):
    cloud, values, listing = set_up(name, chosen)
    functions = PAGES[name].code(values)
    assert PAGES[name].generator in functions or name in ("kmodes", "kprototypes")
    for function in functions:
        for mark, _ in step_marks(textwrap.dedent(inspect.getsource(function))):
            assert sentence_keys(mark, name), mark

    scene, ran = lines_run(lambda: PAGES[name].scene(cloud, values), functions, monkeypatch)
    for frame in scene.timeline.frames:
        lit = lit_lines(listing, frame)
        assert lit or not frame["lines"], frame["says"]
        for file, number, text in lit:
            assert linecache.getline(str(file), number).split("# step:")[0].strip() == text.strip()
            assert (file, number) in ran or text.strip() == ")", (frame["says"], text)


def test_dbscan_lights_the_branch_that_gave_the_point_its_state():
    cloud, values, listing = set_up("dbscan", {"eps": 0.6, "min_pts": 4})
    frames = PAGES["dbscan"].scene(cloud, values).timeline.frames[1:-1]
    seen = set()
    for frame, step in zip(frames, clustering.dbscan(POINTS, 0.6, 4), strict=True):
        state = State(step.states[step.rows == step.point][0])
        (marked,) = (
            text for *_, text in lit_lines(listing, frame) if "mark(" in text and "neighbour" not in text
        )
        assert f"State.{state.name}" in marked
        seen.add(state)
    assert seen == {State.NOISE, State.CORE, State.BORDER}


def test_a_mark_lights_its_own_statement_or_the_one_below():
    source = "for x in y:  # step: a b\n    # step: c\n    f(\n        x\n    )\n"
    assert list(step_marks(source)) == [("a", range(1)), ("b", range(1)), ("c", range(2, 5))]
