"""DBSCAN."""

from dataclasses import replace

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult, dbscan, grow_clusters
from clustering.algorithms.dbscan.eps import DIGITS
from clustering.algorithms.dbscan.exercise import EXERCISE
from clustering.algorithms.dbscan.explain import explain_neighbourhood, show_contested
from clustering.algorithms.dbscan.questions import which_points_are_core
from clustering.algorithms.dbscan.tabs import CHOOSE_EPS, EPS_MAP
from clustering.algorithms.dbscan.view import dbscan_scene, k_distances_of
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import SEED, Algorithm
from clustering.declaration.distance import DISTANCE_NAMES, chosen_metric, distance_parameters, with_distance
from clustering.distances.metric import GreatCircle, Minkowski
from clustering.errors import InputError
from clustering.parameters import Choice, Length, Number, Values


def _metric(cloud: Cloud, values: Values) -> Minkowski | GreatCircle:
    metric = chosen_metric(cloud, values)
    assert isinstance(metric, Minkowski | GreatCircle)  # the page offers no VDM
    return metric


def _suggest_eps(cloud: Cloud, values: Values) -> float:
    try:
        curve = k_distances_of(cloud, _metric(cloud, values))
    except InputError:  # the metric does not suit the data, which the run reports
        curve = k_distances_of(cloud, Minkowski())
    min_pts = values["min_pts"]
    return cloud.remember("suggested_eps", (curve, min_pts), lambda: curve.suggest_eps(min_pts))


def _roles(result: DbscanResult) -> dict[str, np.ndarray]:
    return {"role": np.select([result.core, result.labels < 0], ["core", "noise"], "border")}


DBSCAN = Algorithm[DbscanResult, None](
    generator=dbscan,
    family="density",
    parameters=(
        Length("eps", suggest=_suggest_eps, follows=DISTANCE_NAMES, digits=DIGITS),
        Number("min_pts", default=5, least=1, most=5000, slider=(1, 30, 1)),
        *distance_parameters(with_vdm=False),
        Choice("order", options=("rows", "random"), picks="points", rare=True),
        replace(SEED, shown=lambda values: values["order"] == "random"),
    ),
    view=lambda steps, cloud, values: dbscan_scene(steps, cloud, values, _metric(cloud, values)),
    code=lambda values: [grow_clusters, dbscan],
    explain=explain_neighbourhood,
    explain_run=show_contested,
    tabs=(CHOOSE_EPS, EPS_MAP),
    questions=which_points_are_core,
    most_rows_to_ask=1000,  # nobody counts neighbours by eye among more
    exercise=EXERCISE,
    opens_on={"sample": "smiley", "noise": 0.8, "sample_seed": 12},  # with border and noise points to see
    extra_memory=lambda rows, columns, values: 12 * rows**2 * (rows <= 1000),  # it shows all neighbours
    arguments=with_distance,
    extra_columns=_roles,
    can_interpret=True,
    textbook={"sample": "watermelon", "eps": "0.11", "min_pts": "5", "order": "7,2,28,23"},
)
