"""k-modes and k-prototypes."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from clustering.algorithms.kmodes.algorithm import (
    assign_and_update,
    best_run,
    default_gamma,
    kmodes,
    kprototypes,
)
from clustering.algorithms.kmodes.category_grid import MOST_COLUMNS
from clustering.algorithms.kmodes.explain import explain_mismatches
from clustering.algorithms.kmodes.mixed_table import as_table, encode, numeric_positions
from clustering.algorithms.kmodes.starts import RANDOM_STARTS, STARTS
from clustering.algorithms.kmodes.view import CategoriesView
from clustering.checks import as_columns
from clustering.data.cloud import Cloud
from clustering.data.given import cloud_of_table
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


def _on_categories(cloud: Cloud, values: Values) -> Values:
    return {"table": cloud.table, **values}


def _on_mixed_rows(cloud: Cloud, values: Values) -> Values:
    return {"table": cloud.table, "categorical": cloud.categories, **values}


def _from_call(arguments: Values) -> tuple[Cloud, Values]:
    """The view wants numbers first and categories as text, so the call is restated in those terms."""
    table = as_table(arguments["table"])
    numeric = numeric_positions(table, arguments["categorical"]) if "categorical" in arguments else []
    rows, coding = encode(table, numeric)
    cloud, init = cloud_of_table(table, numeric), arguments["init"]
    if not isinstance(init, str):
        means, modes = coding.encode_start(init, len(as_table(init, "init")))
        columns = list(means.T)
        for name, codes, wanted in zip(cloud.categories, rows.codes, modes.T, strict=True):
            first_rows = np.unique(codes, return_index=True)[1]  # of each category
            columns.append(cloud.details[name].array[first_rows[wanted]])
        init = pd.DataFrame(dict(enumerate(columns)))
    return cloud, (_on_mixed_rows if numeric else _on_categories)(cloud, {"init": init})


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
    view=CategoriesView.scene,
    code=lambda values: [assign_and_update, best_run],
    explain=explain_mismatches,
    opens_on={"sample": "animals"},
    needs=Needs.CATEGORIES,
    extra_memory=_extra_memory,
    arguments=_on_categories,
    from_call=_from_call,
    reshuffle=_draw_the_start,
    objective=Objective("cost", lambda result, values: result.cost, effort=3),
    topics=("kmeans",),
)

KPROTOTYPES = replace(
    KMODES,
    generator=kprototypes,
    parameters=(
        replace(K, default=4),
        Length("gamma", suggest=_suggest_gamma, power=2, may_be_zero=True, reach=20),
        Choice("init", options=("k-means++", "cao", "random", "first"), rare=True),
        *RARE,
    ),
    opens_on={"sample": "tips"},
    needs=Needs.NUMBERS | Needs.CATEGORIES,
    arguments=_on_mixed_rows,
    topics=("kmeans", "kmodes"),
)
