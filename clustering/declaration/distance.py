"""The choice of distance, which k-medoids, DBSCAN and AGNES share."""

import math

from clustering.data.cloud import Cloud
from clustering.distances.metric import METRICS, GreatCircle, Metric, Minkowski
from clustering.distances.vdm import MinkovDM
from clustering.errors import InputError
from clustering.parameters import Choice, Number, Parameter, Values, Weights

DISTANCE_NAMES = ("metric", "p", "weights")


def distance_parameters(with_vdm: bool, rare: bool = False) -> tuple[Parameter, ...]:
    """Named as in `DISTANCE_NAMES`. Their texts are in `locales/player.toml`."""
    options = ("euclidean", "manhattan", "chebyshev", "minkowski", "great_circle", *["minkovdm"] * with_vdm)
    return (
        Choice("metric", options=options, suggest=_suggest_metric, rare=rare),
        Number("p", default=3.0, least=1, most=math.inf, slider=(1, 8, 0.1), rare=rare, shown=_has_p),
        Weights(
            "weights", rare=True, shown=lambda values: values["metric"] not in ("great_circle", "minkovdm")
        ),
    )


def with_distance(cloud: Cloud, values: Values) -> Values:
    """The generator's arguments, with the three settings made into one `metric`."""
    metric = chosen_metric(cloud, values)
    points = cloud.table_with_classes if isinstance(metric, MinkovDM) else cloud.points
    others = {name: value for name, value in values.items() if name not in DISTANCE_NAMES}
    return {"points": points, **others, "metric": metric}


def chosen_metric(cloud: Cloud, values: Values) -> Metric:
    name = values["metric"]
    if name == "great_circle":
        if cloud.scaling:
            raise InputError("metric.not_degrees")
        return GreatCircle(latitude=1 if cloud.latitude is None else cloud.latitude)  # y points north
    if name == "minkovdm":
        if cloud.class_column is None:
            raise InputError("metric.needs_classes")
        return MinkovDM(cloud.class_column, values["p"])
    named = METRICS.get(name)
    return Minkowski(named.p if isinstance(named, Minkowski) else values["p"], values["weights"] or None)


def _suggest_metric(cloud: Cloud, values: Values) -> str:
    return "euclidean" if cloud.latitude is None else "great_circle"


def _has_p(values: Values) -> bool:
    return values["metric"] in ("minkowski", "minkovdm")
