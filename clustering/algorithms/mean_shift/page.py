"""Mean shift."""

from clustering.algorithms.mean_shift.algorithm import (
    KERNELS,
    climb_to_modes,
    mean_shift,
    merge,
    suggest_bandwidth,
)
from clustering.algorithms.mean_shift.explain import explain_climb
from clustering.algorithms.mean_shift.view import MeanShiftView
from clustering.data.cloud import Cloud
from clustering.declaration.algorithm import Algorithm
from clustering.parameters import Choice, Length, Number, Values


def _suggested_bandwidth(cloud: Cloud, values: Values) -> float:
    kernel = values["kernel"]
    return cloud.remember("bandwidth", kernel, lambda: suggest_bandwidth(cloud.points, kernel))


MEAN_SHIFT = Algorithm(
    generator=mean_shift,
    family="density",
    parameters=(
        Length("bandwidth", suggest=_suggested_bandwidth, follows=("kernel",)),
        Choice("kernel", options=KERNELS),
        Number("max_iter", default=300, least=1, most=1000, rare=True),
    ),
    view=MeanShiftView.scene,
    code=lambda values: [climb_to_modes, merge, mean_shift],
    explain=explain_climb,
    opens_on={"sample": "blobs"},
    most_rows=lambda values: 100_000,
    topics=("kmeans",),
)
