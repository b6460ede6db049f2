"""AGNES and DIANA."""

from collections.abc import Hashable
from typing import Any

from clustering.algorithms.agnes import LINKAGES, agnes
from clustering.algorithms.checks import as_columns
from clustering.algorithms.diana import diana
from clustering.algorithms.linkage import LARGE_SIZE, MOST_LARGE
from clustering.algorithms.merges import HEIGHT, Hierarchy, cut
from clustering.algorithms.metric import as_space
from clustering.algorithms.starts import check_k
from clustering.algorithms.steps import run
from clustering.catalog.algorithm import Algorithm, Objective, Steps
from clustering.catalog.distance import DISTANCE_NAMES, distance_parameters, with_distance
from clustering.data.cloud import Cloud
from clustering.parameters import Choice, Number, Values
from clustering.pauses import pause
from clustering.views.agglomerative import agnes_scene
from clustering.views.branches import Branches
from clustering.views.divisive import diana_scene
from clustering.views.scene import Scene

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
