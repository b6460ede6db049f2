"""Learning vector quantisation."""

from dataclasses import replace

import numpy as np
import pandas as pd

from clustering.algorithms.lvq.algorithm import LvqResult, learn, lvq
from clustering.algorithms.lvq.classes import check_classes
from clustering.algorithms.lvq.explain import explain_prototypes
from clustering.algorithms.lvq.rows import ORDERS, STARTS, default_draws, rows_in
from clustering.algorithms.lvq.view import LvqView
from clustering.data.cloud import Cloud
from clustering.data.given import as_text, cloud_of_points
from clustering.data.names import unique_names
from clustering.data.selection import Needs
from clustering.declaration.algorithm import SEED, Algorithm, on_points
from clustering.declaration.memory import frames_memory
from clustering.errors import InputError
from clustering.parameters import MOST_PICKS, Choice, Number, Values

PROTOTYPES_PER_CLASS = 3
CLASSES_ALWAYS_TAKEN = 20  # more are refused if there are not even two points to each
SUGGESTED_STEPS = 60
MOST_RELABELLED = 20_000_000  # the view classifies every point again at each step


def with_classes(cloud: Cloud, values: Values) -> Values:
    """Each class keeps a prototype however low the slider goes, and picked points are kept when it moves."""
    classes = cloud.classes
    count, limit = len(classes.categories), min(MOST_PICKS, max(CLASSES_ALWAYS_TAKEN, len(cloud) // 2))
    if count > limit:
        raise InputError("lvq_errors.many_classes", count=count, limit=limit)
    init, prototypes = values["init"], values["prototypes"]
    start = {"prototypes": max(prototypes, count)} if isinstance(init, str) else {"init": init[:prototypes]}
    max_steps = min(values["max_steps"], MOST_RELABELLED // len(cloud))
    return on_points(cloud, {**values, **start, "classes": classes, "max_steps": max_steps})


def _from_call(arguments: Values) -> tuple[Cloud, Values]:
    """The classes are restated as codes, as they may come from an iterator that can be read only once."""
    cloud = cloud_of_points(arguments["points"])
    codes, names = check_classes(arguments["classes"], len(cloud))
    (column,) = unique_names(["class"], cloud.axes)
    if (prototypes := arguments["prototypes"]) is None:
        prototypes = len(rows_in("init", arguments["init"], STARTS, len(cloud))) or len(names)
    cloud = replace(cloud, details=pd.DataFrame({column: as_text(codes, names)}), class_column=column)
    return cloud, {"classes": codes, "prototypes": prototypes}


def _suggest_prototypes(cloud: Cloud, values: Values) -> int:
    count = len(cloud.classes.categories)
    # A few rows tell whether there are enough different places to stand on.
    places = len(np.unique(cloud.points[:1000], axis=0))
    return min(max(count, min(PROTOTYPES_PER_CLASS * count, places, 20)), MOST_PICKS)


def _extra_memory(rows: int, columns: int, values: Values) -> int:
    """The draws are made beforehand, and a step has up to two frames."""
    frames = 2 * min(values["max_steps"], MOST_RELABELLED // max(rows, 1))
    return 16 * int(values["draws"]) + frames_memory(frames, values["prototypes"], rows, columns)


def _predictions(result: LvqResult) -> dict[str, np.ndarray]:
    return {"predicted_class": result.center_classes[result.labels]}


LVQ = Algorithm(
    generator=lvq,
    family="prototype",
    parameters=(
        Number(
            "prototypes", default=4, least=1, most=MOST_PICKS, slider=(1, 20, 1), suggest=_suggest_prototypes
        ),
        Number("rate", default=0.1, least=0.0001, most=1, slider=(0.01, 1, 0.01)),
        Choice("init", options=STARTS, picks="points", counted_by="prototypes", rare=True),
        Choice("order", options=ORDERS, picks="points", rare=True),
        Number(
            "draws",
            default=400,
            least=1,
            most=10_000_000,
            suggest=lambda cloud, values: default_draws(len(cloud)),
            rare=True,
        ),
        Number("max_steps", default=1000, least=1, most=1000, suggest=lambda *_: SUGGESTED_STEPS, rare=True),
        SEED,
    ),
    view=LvqView.scene,
    code=lambda values: [learn, lvq],
    explain=explain_prototypes,
    opens_on={"sample": "moons", "size": 200, "sample_seed": 43},
    needs=Needs.NUMBERS | Needs.CLASSES,
    extra_memory=_extra_memory,
    arguments=with_classes,
    from_call=_from_call,
    reshuffle=lambda values: {"init": "random"},
    extra_columns=_predictions,
    textbook={"sample": "watermelon", "init": "4,11,17,22,28", "order": "0", "rate": "0.1"},
)
