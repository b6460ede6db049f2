"""A call of the library as a job, so that it can be drawn as a page would draw it."""

import inspect
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from clustering.catalog import ALGORITHMS
from clustering.data.cloud import EMPTY, Cloud
from clustering.data.given import cloud_of_points, cloud_of_table, names_of
from clustering.data.selection import Needs, Selection
from clustering.declaration.algorithm import Algorithm, Steps
from clustering.distances.metric import METRICS, GreatCircle, Minkowski
from clustering.distances.vdm import MinkovDM
from clustering.errors import InputError
from clustering.job import Job
from clustering.parameters import Choice, Values
from clustering.source import MOST_NUMBERED, Source
from clustering.steps import run


@dataclass(frozen=True, eq=False)
class _Given(Source):
    """Data that is taken as it is: no row is left out, and no column is read anew."""

    given: Cloud = EMPTY

    def cloud(self, needs: Needs) -> Cloud:
        return self.given


def job_of(steps: Steps) -> Job:
    """`steps` is not used up: its arguments are read before it starts, and the job calls again."""
    declared = _algorithm_of(steps)
    arguments = dict(inspect.getgeneratorlocals(steps))
    cloud, restated = (declared.from_call or _from_points)(arguments)
    cloud = replace(cloud, numbered=len(cloud) <= MOST_NUMBERED)
    arguments |= restated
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


def _settings(algorithm: Algorithm, arguments: Values, result: Any) -> Values:
    """The arguments, as the page's controls hold them. The result may say what one of None came to."""
    settings: dict[str, object] = {}
    for each in (each for each in algorithm.parameters if each.name in arguments):
        if (value := arguments[each.name]) is None:
            value = result.labels.max() + 1 if each.name == "k" else getattr(result, each.name, None)
        if each.name == "metric":
            settings |= _metric_settings(algorithm, value)
        elif isinstance(each, Choice):
            settings[each.name] = value if isinstance(value, str) else ()  # "picked", whatever the picks
        elif value is not None:
            settings[each.name] = np.array(value).item()
    return settings


def _metric_settings(algorithm: Algorithm, metric: object) -> Values:
    settings: dict[str, object] = {"metric": None}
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


def _from_points(arguments: Values) -> tuple[Cloud, Values]:
    """`Algorithm.from_call` for an algorithm that takes points, and perhaps a metric."""
    points, metric = arguments["points"], arguments.get("metric")
    if isinstance(metric, MinkovDM):
        metric.space(points)  # says what is wrong with the table, if anything is
        kinds = [name != metric.classes and column.dtype.kind in "iuf" for name, column in points.items()]
        cloud = cloud_of_table(points, np.flatnonzero(kinds).tolist())
        classes = names_of(points)[list(points).index(metric.classes)]
        categories = tuple(name for name in cloud.categories if name != classes)
        return replace(cloud, categories=categories, class_column=classes), {}
    cloud, metric = cloud_of_points(points), METRICS.get(metric) if isinstance(metric, str) else metric
    latitude = metric.latitude_in(points) if isinstance(metric, GreatCircle) else None
    return replace(cloud, latitude=latitude), {}
