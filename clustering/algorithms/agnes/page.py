"""AGNES."""

from collections.abc import Generator

from clustering.algorithms.agnes.algorithm import LINKAGES, Merged, agnes, merge_closest, merge_in_steps
from clustering.algorithms.agnes.exercise import EXERCISE
from clustering.algorithms.agnes.explain import explain_merging
from clustering.algorithms.agnes.kernels import LARGE_SIZE, MOST_LARGE
from clustering.algorithms.agnes.questions import which_pair_merges
from clustering.algorithms.agnes.view import agnes_scene
from clustering.algorithms.hierarchy.branches import Level
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.algorithms.hierarchy.page import MERGE_HEIGHT, K, remembered_tree
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import Algorithm
from clustering.declaration.distance import DISTANCE_NAMES, distance_parameters, with_distance
from clustering.distances.centers import check_k
from clustering.distances.metric import as_space
from clustering.parameters import Choice, Values
from clustering.timeline.scene import Scene


def _agnes_memory(rows: int, columns: int, values: Values) -> int:
    """The tree; and for two linkages, each large cluster's distance to every point."""
    large = min(rows // LARGE_SIZE, MOST_LARGE) if values["linkage"] in ("average", "complete") else 0
    return rows * (400 + 8 * columns + 8 * large)


def _suggest_linkage(cloud: Cloud, values: Values) -> str:
    """On real tables average linkage tends to split off a few outliers, and Ward to find the groups."""
    metric = values["metric"]
    is_euclidean = metric == "euclidean" or (metric in ("minkowski", "minkovdm") and values["p"] == 2)
    return "ward" if cloud.is_from_file and is_euclidean else "average"


def _agnes_view(
    steps: Generator[Merged, None, Hierarchy], cloud: Cloud, values: Values
) -> Scene[Hierarchy, Level]:
    arguments = with_distance(cloud, values)
    space = as_space(arguments["points"], arguments["metric"])
    settings = ("agnes", values["linkage"], arguments["metric"])
    grown = remembered_tree(steps, cloud, settings, check_k(space.columns, values["k"]))
    return agnes_scene(*grown, cloud, space, values["linkage"])


AGNES = Algorithm[Hierarchy, Level](
    generator=agnes,
    family="hierarchy",
    parameters=(
        K,
        *distance_parameters(with_vdm=True, rare=True),  # before the linkage, whose suggestion needs them
        Choice("linkage", options=LINKAGES, suggest=_suggest_linkage, follows=DISTANCE_NAMES),
    ),
    view=_agnes_view,
    code=lambda values: [merge_closest, agnes, merge_in_steps],
    explain=explain_merging,
    questions=which_pair_merges,
    most_rows_to_ask=1000,  # nobody compares gaps by eye among more
    exercise=EXERCISE,
    opens_on={"sample": "blobs", "size": 12, "noise": 0.6},
    most_rows=lambda values: 100_000 if values["linkage"] == "single" else 20_000,
    extra_memory=_agnes_memory,
    arguments=with_distance,
    objective=MERGE_HEIGHT,
    topics=("hierarchy",),
    textbook={"sample": "watermelon", "linkage": "complete", "k": "7"},
)
