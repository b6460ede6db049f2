"""What the declarations of AGNES and DIANA share."""

from collections.abc import Generator, Hashable

from clustering.algorithms.hierarchy.branches import Branches
from clustering.algorithms.hierarchy.merges import HEIGHT, Hierarchy, cut
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import Objective
from clustering.parameters import Number, Values
from clustering.pauses import pause
from clustering.steps import run

K = Number("k", default=4, least=1, most=100, slider=(1, 15, 1))


def _highest_merge(result: Hierarchy, values: Values) -> float:
    """The height of the last merge under the cut."""
    return float(result.merges[-values["k"], HEIGHT]) if values["k"] < len(result.labels) else 0.0


MERGE_HEIGHT = Objective("height", _highest_merge, recut=lambda result, k: cut(result.merges, k))


def remembered_tree[Step](
    steps: Generator[Step, None, Hierarchy], cloud: Cloud, settings: Hashable, k: int
) -> tuple[list[Step], Hierarchy, Branches]:
    """The steps and the tree do not depend on k, so dragging the cut only cuts the same tree again."""

    def grow() -> tuple[list[Step], Hierarchy, Branches]:
        seen: list[Step] = []
        result = run(steps, seen.append)
        return seen, result, Branches(result.merges)

    seen, result, branches = cloud.remember("hierarchy", settings, grow)
    pause()
    return seen, cut(result.merges, k), branches
