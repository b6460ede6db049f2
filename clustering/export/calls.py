"""A call of the library as a job, so that it can be drawn as a page would draw it."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from clustering.algorithms.kmodes.mixed_table import as_frame, encode, numeric_positions
from clustering.algorithms.lvq.classes import check_classes
from clustering.catalog import ALGORITHMS
from clustering.checks import as_columns
from clustering.data.cloud import EMPTY, Cloud
from clustering.data.names import unique_names
from clustering.data.selection import Needs, Selection
from clustering.declaration.algorithm import Algorithm, Steps
from clustering.distances.metric import METRICS, GreatCircle, Minkowski
from clustering.distances.vdm import MinkovDM
from clustering.errors import InputError
from clustering.job import Job
from clustering.parameters import Choice, Values
from clustering.source import MOST_NUMBERED, Source
from clustering.steps import run

Arguments = dict[str, Any]

# What an argument of None came to, which only the result can tell.
_FROM_RESULT: dict[str, Callable[[Any], object]] = {
    "k": lambda result: result.labels.max() + 1,
    "bandwidth": lambda result: result.bandwidth,
    "gamma": lambda result: result.gamma,
    "prototypes": lambda result: len(result.centers),
}


@dataclass(frozen=True, eq=False)
class _Given(Source):
    """Data that is taken as it is: no row is left out, and no column is read anew."""

    given: Cloud = EMPTY

    def cloud(self, needs: Needs) -> Cloud:
        return self.given


def job_of(steps: Steps) -> Job:
    """`steps` is not used up: until it starts, its frame holds its arguments, and the job calls again."""
    declared = _algorithm_of(steps)
    arguments = dict(inspect.getgeneratorlocals(steps))
    cloud = _categories(declared, arguments) if "table" in arguments else _points(arguments)
    algorithm = replace(declared, arguments=lambda cloud, values: arguments)

    # A first run checks the size and every argument, before a view relies on them.
    named = {name: value for name, value in arguments.items() if _is_option(algorithm, name, value)}
    result = run(algorithm.steps(cloud, algorithm.complete(EMPTY, named)))
    values = algorithm.complete(cloud, _settings(algorithm, arguments, result))
    source = _Given("", cloud.table, Selection(cloud.axes, cloud.categories), None, given=cloud)
    return Job(algorithm, source, cloud, values, None)


def _algorithm_of(steps: Steps) -> Algorithm:
    for algorithm in ALGORITHMS.values():
        if inspect.isgenerator(steps) and steps.gi_code is algorithm.generator.__code__:
            if inspect.getgeneratorstate(steps) != inspect.GEN_CREATED:
                raise InputError("exports.started")
            return algorithm
    raise InputError("exports.not_a_run")


def _is_option(algorithm: Algorithm, name: str, value: object) -> bool:
    choices = {each.name: each.options for each in algorithm.parameters if isinstance(each, Choice)}
    return isinstance(value, str) and value in choices.get(name, ())


def _settings(algorithm: Algorithm, arguments: Arguments, result: Any) -> Values:
    """The arguments, as the page's controls hold them."""
    settings: Arguments = {}
    for each in (each for each in algorithm.parameters if each.name in arguments):
        value = arguments[each.name]
        if each.name == "metric":
            settings |= _metric_settings(algorithm, value)
        elif isinstance(each, Choice):
            settings[each.name] = value if isinstance(value, str) else ()  # "picked", whatever the picks
        elif value is not None or each.name in _FROM_RESULT:
            settings[each.name] = np.array(_FROM_RESULT[each.name](result) if value is None else value).item()
    return settings


def _metric_settings(algorithm: Algorithm, metric: object) -> Arguments:
    settings: Arguments = {"metric": None}
    match METRICS[metric] if isinstance(metric, str) else metric:
        case Minkowski(p=p, weights=weights):
            name = next((name for name, known in METRICS.items() if known == Minkowski(p)), "minkowski")
            listed = () if weights is None else tuple(map(float, np.ravel(weights)))
            settings = {"metric": name, "p": float(p), "weights": listed}
        case GreatCircle():
            settings = {"metric": "great_circle"}
        case MinkovDM(p=p):
            settings = {"metric": "minkovdm", "p": float(p)}
    if not _is_option(algorithm, "metric", settings["metric"]):
        raise InputError("exports.metric", algorithm=algorithm.name)
    return settings


def _points(arguments: Arguments) -> Cloud:
    points, metric = arguments["points"], arguments.get("metric")
    if isinstance(metric, MinkovDM):
        metric.space(points)  # says what is wrong with the table, if anything is
        kinds = [name != metric.classes and column.dtype.kind in "iuf" for name, column in points.items()]
        cloud = _mixed(points, np.flatnonzero(kinds).tolist())
        classes = _names(points)[list(points).index(metric.classes)]
        categories = tuple(name for name in cloud.categories if name != classes)
        return replace(cloud, categories=categories, class_column=classes)

    values = as_columns(points).T
    usual = ["x", "y"] if values.shape[1] == 2 else [f"x{number + 1}" for number in range(values.shape[1])]
    cloud = _cloud(values, _names(points) if isinstance(points, pd.DataFrame) else usual, {})
    if "classes" in arguments:
        codes, labels = check_classes(arguments["classes"], len(cloud))
        arguments["classes"] = codes  # they may have come from an iterator, which is now spent
        (name,) = unique_names(["class"], cloud.axes)
        return replace(cloud, details=pd.DataFrame({name: _as_text(codes, labels)}), class_column=name)
    metric = METRICS.get(metric) if isinstance(metric, str) else metric
    return replace(cloud, latitude=metric.latitude_in(points)) if isinstance(metric, GreatCircle) else cloud


def _categories(algorithm: Algorithm, arguments: Arguments) -> Cloud:
    """The views want numbers first and categories as text, so the call is restated in those terms."""
    frame = as_frame(arguments["table"])
    numeric = numeric_positions(frame, arguments["categorical"]) if Needs.NUMBERS in algorithm.needs else []
    cloud = _mixed(frame, numeric)
    arguments["table"] = cloud.table
    if numeric:
        arguments["categorical"] = cloud.categories
    if not isinstance(init := arguments["init"], str):
        coding = encode(frame, numeric)[1]
        start = coding.encode_start(init, len(as_frame(init, "init")))
        modes = [
            _as_text(codes, kinds) for codes, kinds in zip(start.modes.T, coding.kinds.values(), strict=True)
        ]
        arguments["init"] = pd.DataFrame(dict(enumerate([*start.means.T, *modes])))
    return cloud


def _mixed(frame: pd.DataFrame, numeric: list[int]) -> Cloud:
    rows, coding = encode(frame, numeric)
    names = _names(frame)
    categories = {
        names[column]: _as_text(codes, kinds)
        for codes, (column, kinds) in zip(rows.codes, coding.kinds.items(), strict=True)
    }
    return _cloud(rows.numbers.T, [names[column] for column in numeric], categories)


def _cloud(points: np.ndarray, axes: list[str], categories: dict[str, pd.Categorical[str]]) -> Cloud:
    count = len(points)
    details = pd.DataFrame(categories, index=range(count))
    return Cloud(
        np.ascontiguousarray(points),
        tuple(axes),
        np.arange(count),
        details,
        tuple(categories),
        dates=(False,) * len(axes),
        numbered=count <= MOST_NUMBERED,
    )


def _names(frame: pd.DataFrame) -> list[str]:
    return unique_names([str(name) for name in frame.columns])


def _as_text(codes: np.ndarray, kinds: np.ndarray) -> pd.Categorical[str]:
    """Values that differ stay different, as 1 and "1" do. None stays a gap."""
    names = pd.Index(unique_names([str(kind) for kind in kinds]))
    gaps = [name for name, kind in zip(names, kinds, strict=True) if kind is None]
    return pd.Categorical.from_codes(codes, names).remove_categories(pd.Index(gaps))
