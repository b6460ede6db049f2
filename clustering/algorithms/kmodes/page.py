"""k-modes and k-prototypes."""

from collections.abc import Mapping
from dataclasses import replace

from clustering.algorithms.kmodes.algorithm import _alternate, _best_run, default_gamma, kmodes, kprototypes
from clustering.algorithms.kmodes.category_grid import MOST_COLUMNS
from clustering.algorithms.kmodes.explain import explain_mismatches
from clustering.algorithms.kmodes.starts import RANDOM_STARTS, STARTS
from clustering.algorithms.kmodes.view import categories_scene
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.selection import Needs
from clustering.declaration.algorithm import SEED, Algorithm, Objective
from clustering.declaration.memory import frames_memory, round_frames
from clustering.parameters import Choice, Length, Number, Values

K = Number("k", default=3, least=1, most=50, slider=(1, 12, 1))
RARE = (
    Number("restarts", default=1, least=1, most=20, rare=True),
    Number("max_iter", default=100, least=1, most=300, rare=True),
    SEED,
)
COST = Objective("cost", lambda result, values: result.cost, effort=3)


def _on_categories(cloud: Cloud, values: Values) -> Values:
    return {"table": cloud.table, **values}


def _on_mixed_rows(cloud: Cloud, values: Values) -> Values:
    return {"table": cloud.table, "categorical": cloud.categories, **values}


def _suggest_gamma(cloud: Cloud, values: Values) -> float:
    return cloud.remember("gamma", None, lambda: default_gamma(as_columns(cloud.points))[0])


def _extra_memory(rows: int, columns: int, values: Values) -> int:
    """Each frame has a table of categories too, whose cells are Python objects."""
    frames, k = round_frames(values), values["k"]
    cells: int = (k + 5) * min(columns + 2, MOST_COLUMNS)  # the rows shown cost about as much as five modes
    return frames_memory(frames, k, rows, 4 * columns) + 250 * frames * cells


def _draw_the_start(values: Values) -> Mapping[str, str]:
    return {} if values["init"] in RANDOM_STARTS else {"init": "random"}


KMODES = Algorithm(
    generator=kmodes,
    family="categories",
    parameters=(K, Choice("init", options=STARTS), *RARE),
    view=categories_scene,
    code=lambda values: [_alternate, _best_run],
    explain=explain_mismatches,
    opens_on={"sample": "animals"},
    needs=Needs.CATEGORIES,
    extra_memory=_extra_memory,
    arguments=_on_categories,
    reshuffle=_draw_the_start,
    objective=COST,
    topics=("kmeans",),
)

KPROTOTYPES = Algorithm(
    generator=kprototypes,
    family="categories",
    parameters=(
        replace(K, default=4),
        Length("gamma", suggest=_suggest_gamma, power=2, may_be_zero=True, reach=20),
        Choice("init", options=("k-means++", "cao", "random", "first"), rare=True),
        *RARE,
    ),
    view=categories_scene,
    code=lambda values: [_alternate, _best_run],
    explain=explain_mismatches,
    opens_on={"sample": "tips"},
    needs=Needs.NUMBERS | Needs.CATEGORIES,
    extra_memory=_extra_memory,
    arguments=_on_mixed_rows,
    reshuffle=_draw_the_start,
    objective=COST,
    topics=("kmeans", "kmodes"),
)
