"""k-medoids."""

import numpy as np

from clustering.algorithms.kmeans.page import use_a_random_start
from clustering.algorithms.kmedoids.algorithm import METHODS, KMedoidsResult, alternate, kmedoids, pam
from clustering.algorithms.kmedoids.explain import explain_medoids
from clustering.algorithms.kmedoids.starts import MEDOID_STARTS, extend_farthest_rows
from clustering.algorithms.kmedoids.view import KMedoidsView
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import SEED, Algorithm, Objective
from clustering.declaration.distance import distance_parameters, with_distance
from clustering.declaration.memory import frames_memory
from clustering.distances.centers import check_k, distinct_rows
from clustering.distances.metric import as_space
from clustering.parameters import MOST_PICKS, Choice, Number, Values

MOST_ROWS = 20_000


def with_picked_medoids(cloud: Cloud, values: Values) -> Values:
    """Picks are kept when k or the data changes: use the first k that are valid, or add far-off points."""
    arguments = with_distance(cloud, values)
    picks = [] if isinstance(values["init"], str) else [row for row in values["init"] if row < len(cloud)]
    if not picks:
        return arguments
    space = as_space(arguments["points"], arguments["metric"])
    k = check_k(space.columns, values["k"])
    rows = distinct_rows(space.columns, np.array(picks), k).tolist()
    return {**arguments, "init": extend_farthest_rows(space, rows, k)}


def _roles(result: KMedoidsResult) -> dict[str, np.ndarray]:
    return {"role": np.where(np.isin(np.arange(len(result.labels)), result.medoids), "medoid", "member")}


KMEDOIDS = Algorithm(
    generator=kmedoids,
    family="prototype",
    parameters=(
        Number("k", default=3, least=1, most=MOST_PICKS, slider=(1, 15, 1)),
        Choice("method", options=METHODS),
        Choice("init", options=MEDOID_STARTS, picks="points", counted_by="k"),
        *distance_parameters(with_vdm=True, rare=True),
        Number("max_iter", default=100, least=1, most=1000, rare=True),
        SEED,
    ),
    view=KMedoidsView.scene,
    code=lambda values: [pam if values["method"] == "pam" else alternate, kmedoids],
    explain=explain_medoids,
    opens_on={"sample": "far_outliers", "size": 60, "noise": 0.15},
    most_rows=lambda values: MOST_ROWS,
    extra_memory=lambda rows, columns, values: frames_memory(8 * values["k"], values["k"], rows, columns=0),
    arguments=with_picked_medoids,
    reshuffle=use_a_random_start,
    objective=Objective("cost", lambda result, values: result.cost, effort=12),
    extra_columns=_roles,
)
