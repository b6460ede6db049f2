"""AGNES and DIANA."""

from collections.abc import Hashable
from typing import Any

from clustering.algorithms.agnes.algorithm import LINKAGES
from clustering.algorithms.agnes.algorithm import agnes
from clustering.checks import as_columns
from clustering.algorithms.diana.algorithm import diana
from clustering.algorithms.agnes.kernels import LARGE_SIZE
from clustering.algorithms.agnes.kernels import MOST_LARGE
from clustering.algorithms.hierarchy.merges import HEIGHT
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.algorithms.hierarchy.merges import cut
from clustering.distances.metric import as_space
from clustering.algorithms.kmeans.starts import check_k
from clustering.steps import run
from clustering.declaration.algorithm import Algorithm
from clustering.declaration.algorithm import Objective
from clustering.declaration.algorithm import Steps
from clustering.declaration.distance import DISTANCE_NAMES
from clustering.declaration.distance import distance_parameters
from clustering.declaration.distance import with_distance
from clustering.data.cloud import Cloud
from clustering.parameters import Choice, Number, Values
from clustering.pauses import pause
from clustering.algorithms.agnes.view import agnes_scene
from clustering.algorithms.hierarchy.branches import Branches
from clustering.algorithms.diana.view import diana_scene
from clustering.timeline.scene import Scene

K = Number("k", default=4, least=1, most=100, slider=(1, 15, 1))


def _highest_merge(result: Hierarchy, values: Values) -> float:
    """The height of the last merge under the cut."""
    return float(result.merges[-values["k"], HEIGHT]) if values["k"] < len(result.labels) else 0.0


MERGE_HEIGHT = Objective("height", _highest_merge, recut=lambda result, k: cut(result.merges, k))


def _agnes_memory(rows: int, columns: int, values: Values) -> int:
    """The tree; and for two linkages, each large cluster's distance to every point."""
    large = min(rows // LARGE_SIZE, MOST_LARGE) if values["linkage"] in ("average", "complete") else 0
    return rows * (400 + 8 * columns + 8 * large)


def _grown_once(
    steps: Steps, cloud: Cloud, settings: Hashable, k: int
) -> tuple[list[Any], Hierarchy, Branches]:
    """The steps and the tree do not depend on k, so dragging the cut only cuts the same tree again."""

    def grow() -> tuple[list[Any], Hierarchy, Branches]:
        seen: list[Any] = []
        result = run(steps, seen.append)
        return seen, result, Branches(result.merges)

    seen, result, branches = cloud.remember("hierarchy", settings, grow)
    pause()
    return seen, cut(result.merges, k), branches


def _suggest_linkage(cloud: Cloud, values: Values) -> str:
    """On real tables average linkage tends to split off a few outliers, and Ward to find the groups."""
    metric = values["metric"]
    is_euclidean = metric == "euclidean" or (metric in ("minkowski", "minkovdm") and values["p"] == 2)
    return "ward" if cloud.is_from_file and is_euclidean else "average"


def _agnes_view(steps: Steps, cloud: Cloud, values: Values) -> Scene:
    arguments = with_distance(cloud, values)
    space = as_space(arguments["points"], arguments["metric"])
    settings = ("agnes", values["linkage"], arguments["metric"])
    grown = _grown_once(steps, cloud, settings, check_k(space.columns, values["k"]))
    return agnes_scene(*grown, cloud, space, values["linkage"])


def _diana_view(steps: Steps, cloud: Cloud, values: Values) -> Scene:
    k = check_k(as_columns(cloud.points), values["k"])
    return diana_scene(*_grown_once(steps, cloud, "diana", k), cloud)


AGNES = Algorithm(
    generator=agnes,
    family="hierarchy",
    parameters=(
        K,
        *distance_parameters(with_vdm=True, rare=True),  # before the linkage, whose suggestion needs them
        Choice("linkage", options=LINKAGES, suggest=_suggest_linkage, follows=DISTANCE_NAMES),
    ),
    view=_agnes_view,
    opens_on={"sample": "blobs", "size": 12, "noise": 0.6},
    most_rows=lambda values: 100_000 if values["linkage"] == "single" else 20_000,
    extra_memory=_agnes_memory,
    arguments=with_distance,
    objective=MERGE_HEIGHT,
    topics=("hierarchy",),
    textbook={"sample": "watermelon", "linkage": "complete", "k": "7"},
)

DIANA = Algorithm(
    generator=diana,
    family="hierarchy",
    parameters=(K,),
    view=_diana_view,
    opens_on={"sample": "blobs", "size": 20, "noise": 0.6},
    most_rows=lambda values: 5_000,
    extra_memory=lambda rows, columns, values: 1000 * rows,  # each frame keeps both sides of its split
    objective=MERGE_HEIGHT,
    topics=("hierarchy",),
)
