"""DIANA."""

from collections.abc import Generator

from clustering.algorithms.diana.algorithm import DianaStep, diana, split_widest
from clustering.algorithms.diana.explain import explain_splitting
from clustering.algorithms.diana.view import diana_scene
from clustering.algorithms.hierarchy.branches import Level
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.algorithms.hierarchy.page import MERGE_HEIGHT, K, remembered_tree
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import Algorithm
from clustering.distances.centers import check_k
from clustering.parameters import Values
from clustering.timeline.scene import Scene


def _diana_view(
    steps: Generator[DianaStep, None, Hierarchy], cloud: Cloud, values: Values
) -> Scene[Hierarchy, Level]:
    k = check_k(as_columns(cloud.points), values["k"])
    return diana_scene(*remembered_tree(steps, cloud, "diana", k), cloud)


DIANA = Algorithm[Hierarchy, Level](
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
