"""DBSCAN."""

import numpy as np

from clustering.algorithms.dbscan import DbscanResult, dbscan
from clustering.catalog.algorithm import SEED, Algorithm
from clustering.parameters import Choice, Length, Number
from clustering.views.density import dbscan_scene, k_distances


def _roles(result: DbscanResult) -> dict[str, np.ndarray]:
    return {"role": np.select([result.core, result.labels < 0], ["core", "noise"], "border")}


DBSCAN = Algorithm(
    generator=dbscan,
    family="density",
    parameters=(
        Length("eps", suggest=lambda cloud, values: k_distances(cloud).suggest_eps(values["min_pts"])),
        Number("min_pts", default=5, least=1, most=5000, slider=(1, 30, 1)),
        Choice("order", options=("rows", "random"), picks="points", rare=True),
        SEED,
    ),
    view=dbscan_scene,
    opens_on={"sample": "smiley"},
    extra_columns=_roles,
    textbook={"sample": "watermelon", "eps": "0.11", "min_pts": "5", "order": "7,2,28,23"},
)
