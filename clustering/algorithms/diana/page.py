"""DIANA."""

from clustering.algorithms.diana.algorithm import diana, split_widest
from clustering.algorithms.diana.explain import explain_splitting
from clustering.algorithms.diana.view import diana_scene
from clustering.algorithms.hierarchy.page import MERGE_HEIGHT, K, grown_once
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import Algorithm, Steps
from clustering.distances.centers import check_k
from clustering.parameters import Values
from clustering.timeline.scene import Scene


def _diana_view(steps: Steps, cloud: Cloud, values: Values) -> Scene:
    k = check_k(as_columns(cloud.points), values["k"])
    return diana_scene(*grown_once(steps, cloud, "diana", k), cloud)


DIANA = Algorithm(
    generator=diana,
    family="hierarchy",
    parameters=(K,),
    view=_diana_view,
    code=lambda values: [split_widest, diana],
    explain=explain_splitting,
    opens_on={"sample": "blobs", "size": 20, "noise": 0.6},
    most_rows=lambda values: 5_000,
    extra_memory=lambda rows, columns, values: 1000 * rows,  # each frame keeps both sides of its split
    objective=MERGE_HEIGHT,
    topics=("hierarchy",),
)
