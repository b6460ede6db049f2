"""Distances: what the algorithms build on."""

from clustering.algorithms.distances.algorithm import distances, suggest_radius
from clustering.algorithms.distances.vdm_steps import tally_of, work_out_vdm
from clustering.algorithms.distances.view import distances_scene
from clustering.declaration.algorithm import Algorithm
from clustering.parameters import Choice, Length, Number

DISTANCES = Algorithm(
    generator=distances,
    family="basics",
    parameters=(
        Number("p", default=3.0, least=1, most=1000, slider=(1, 30, 0.1)),
        Number("weight_x", default=1.0, least=0, most=1e6, slider=(0, 10, 0.1)),
        Number("weight_y", default=1.0, least=0, most=1e6, slider=(0, 10, 0.1)),
        Length("radius", suggest=lambda cloud, values: suggest_radius(cloud), reach=2),
        Choice("pair", options=("central",), picks="points", rare=True),
    ),
    view=distances_scene,
    code=lambda values: [distances, work_out_vdm, tally_of],
    finds_clusters=False,
    opens_on={"sample": "uniform", "size": 300},
    arguments=lambda cloud, values: {"cloud": cloud, **values},
    extra_columns=lambda result: {"distance": result.distances},
)
