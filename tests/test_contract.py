"""What every algorithm in the catalog promises."""

import copy
import dataclasses
import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import clustering as cl
from clustering.catalog import ALGORITHMS
from clustering.data.selection import Needs
from clustering.export.calls import job_of
from clustering.locales import texts
from clustering.parameters import Choice, Length, Number
from tests.scenes import cloud_of, pack_finite, replay, scene_of

ROOT = Path(__file__).parents[1]
LENGTH = 0.5  # for eps and the like; on the grid below, many distances equal it exactly
NOT_FOR_ANY_POINTS = {"great_circle", "minkovdm"}


def variants(algorithms):
    """Each algorithm with its defaults, and with each named option in turn."""
    for algorithm in algorithms:
        yield pytest.param((algorithm, {}), id=algorithm.name)
        for choice in (each for each in algorithm.parameters if isinstance(each, Choice)):
            for option in sorted(set(choice.options[1:]) - NOT_FOR_ANY_POINTS):
                yield pytest.param((algorithm, {choice.name: option}), id=f"{algorithm.name}-{option}")


@pytest.fixture(params=list(variants(ALGORITHMS.values())))
def case(request):
    return request.param


@pytest.fixture(
    params=list(variants(each for each in ALGORITHMS.values() if Needs.CATEGORIES not in each.needs))
)
def numeric_case(request):
    return request.param


def settings(case, unit=1.0):
    algorithm, options = case
    return {
        each.name: LENGTH * unit**each.power if isinstance(each, Length) else each.default
        for each in algorithm.parameters
    } | options


@cache
def shared_cloud(content, shape, needs):
    """Making a cloud takes longer than most of these runs."""
    return cloud_of(np.frombuffer(content).reshape(shape), needs)


def arguments(case, points, unit=1.0):
    cloud = shared_cloud(points.tobytes(), points.shape, case[0].needs)
    return dict(case[0].arguments(cloud, settings(case, unit)))


def start(case, points, unit=1.0):
    return case[0].generator(**arguments(case, points, unit))


def with_points(case, points):
    """The run on these very points, which no cloud has tidied."""
    return case[0].generator(**arguments(case, blobs()) | {"points": points})


def blobs(seed=0, size=120, columns=2):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(size, columns)) * 0.6 + rng.integers(0, 3, (size, 1)) * 3


def grid(seed=0):
    """Full of ties and duplicates."""
    return np.random.default_rng(seed).integers(0, 14, (90, 2)) * 0.25


def as_plain(record):
    return type(record), {
        name: np.asarray(value).tolist() for name, value in dataclasses.asdict(record).items()
    }


def record(steps):
    seen = []
    result = cl.run(steps, seen.append)
    return [as_plain(each) for each in [*seen, result]]


@pytest.mark.parametrize("name", ALGORITHMS)
def test_has_a_page_and_a_manual(name):
    assert (ROOT / "pages" / f"{name}.py").is_file()
    assert (ROOT / "docs" / "algorithms" / f"{name}.md").is_file()


@pytest.mark.parametrize("algorithm", ALGORITHMS.values(), ids=ALGORITHMS)
def test_a_notebook_can_show_a_call(algorithm):
    job = job_of(start((algorithm, {}), blobs()))
    shown = job.algorithm.scene(job.cloud, job.values).result
    np.testing.assert_array_equal(shown.labels, cl.run(start((algorithm, {}), blobs())).labels)


def test_is_a_public_generator_of_frozen_records(case):
    generator = case[0].generator
    assert getattr(cl, generator.__name__) is generator
    assert inspect.isgeneratorfunction(generator)
    for step in start(case, blobs()):
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(step, dataclasses.fields(step)[0].name, None)


def test_declared_defaults_are_the_generators(case):
    signature = inspect.signature(case[0].generator).parameters
    for each in case[0].parameters:
        if (
            each.name in signature
            and isinstance(each, Number | Choice)
            and signature[each.name].default not in (inspect.Parameter.empty, None)  # None: from the data
        ):
            assert signature[each.name].default == each.default


@pytest.mark.parametrize("columns", [1, 2, 3])
def test_labels_count_from_zero_without_gaps(case, columns):
    closer = 0.6 if columns == 3 else 1  # or a Manhattan ball of radius LENGTH holds almost nothing
    result = cl.run(start(case, blobs(columns=columns) * closer))
    labels = result.labels
    assert labels.shape == (120,)
    if Needs.CLASSES in case[0].needs:  # these classes are random, so prototypes are pushed off their points
        assert set(labels) <= set(range(len(result.centers)))
        return
    assert labels.max() > 0
    assert set(labels) - {-1} == set(range(labels.max() + 1))


def test_repeats_exactly_even_in_several_threads_at_once(case):
    with ThreadPoolExecutor(3) as pool:
        first, *others = pool.map(lambda _: record(start(case, blobs())), range(3))
    assert others == [first, first]


def test_takes_any_kind_of_table_and_leaves_it_untouched(numeric_case):
    points = blobs()
    expected = record(with_points(numeric_case, points))
    np.testing.assert_array_equal(points, blobs())
    frozen = np.asfortranarray(points)
    frozen.flags.writeable = False
    for table in (points.tolist(), pd.DataFrame(points), frozen, np.repeat(points, 2, axis=0)[::2]):
        assert record(with_points(numeric_case, table)) == expected


def test_earlier_steps_never_change(case):
    pairs = [(step, copy.deepcopy(step)) for step in start(case, blobs())]
    assert all(as_plain(step) == as_plain(snapshot) for step, snapshot in pairs)


def test_writing_on_a_step_cannot_change_the_run(case):
    def scribble(step):
        for field in dataclasses.fields(step):
            value = getattr(step, field.name)
            if isinstance(value, np.ndarray) and value.flags.writeable:
                value[...] = 0

    assert as_plain(cl.run(start(case, blobs()), scribble)) == as_plain(cl.run(start(case, blobs())))


@pytest.mark.parametrize("make", [blobs, grid])
def test_shift_and_unit_make_no_difference(case, make):
    """On the grid, this needs distances that differ only by rounding to be tied: see `geometry/ties.py`."""
    for seed in range(3):
        expected = cl.run(start(case, make(seed))).labels
        for unit, shift in [(1, 1.7e9), (0.1, -37.3), (1e-9, 0), (3e12, 1e13)]:
            labels = cl.run(start(case, make(seed) * unit + shift, unit)).labels
            np.testing.assert_array_equal(labels, expected, f"{seed=}, {unit=}, {shift=}")


@pytest.mark.parametrize("size", [120, 2500])
def test_replaying_the_steps_as_the_player_does_gives_the_result(case, size):
    points = blobs(size=size)
    scene = scene_of(case[0], points, **settings(case))
    np.testing.assert_array_equal(scene.result.labels, cl.run(start(case, points)).labels)
    *_, (clusters, _) = replay(scene.timeline)
    if not scene.timeline.class_names:  # or else the points show their classes
        np.testing.assert_array_equal(clusters, scene.result.labels)
    assert pack_finite(scene.timeline.describe() | {"chart": scene.chart, "summary": scene.summary})

    sent = {topic: texts(topic, "en") for topic in ("player", case[0].name, *case[0].topics)}
    said = [*scene.summary, *(sentence for frame in scene.timeline.frames for sentence in frame["says"])]
    for topic, name in {tuple(key.split(".")) for key, _ in said}:
        assert name in sent.get(topic, ()), f"{topic}.{name} is missing, or {topic} is not among its topics"


@pytest.mark.parametrize(
    ("points", "message"),
    [
        ([], "no points"),
        ([[1, 2], [3]], "rows of numbers"),
        ([["a", "b"], ["c", "d"]], "rows of numbers"),
        (np.zeros((2, 2, 2)), "rows of numbers"),
        ([[1j, 2], [3, 4]], "rows of numbers"),
        ([[1, 2], [np.nan, 4]], "row 2"),
        ([[1, 2], [3, 4], [5, -np.inf]], "row 3"),
        ([[1e200, 2], [3, 4]], "larger unit"),
        ([[1e-200, 0], [0, 0]], "smaller unit"),
    ],
)
def test_bad_points_are_named(numeric_case, points, message):
    with pytest.raises(cl.InputError, match=message):
        cl.run(with_points(numeric_case, points))


@pytest.mark.parametrize("bad", [-1, float("nan"), "nonsense"])
def test_bad_settings_are_named(case, bad):
    given = arguments(case, blobs())
    for name in given.keys() & settings(case).keys():
        with pytest.raises(cl.InputError, match=name):
            cl.run(case[0].generator(**given | {name: bad}))


def test_the_library_loads_neither_streamlit_nor_plotly():
    code = "import sys, clustering; print({'streamlit', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
