"""Bisecting k-means."""

from clustering.algorithms.bisecting_kmeans.algorithm import bisect, bisecting_kmeans
from clustering.algorithms.bisecting_kmeans.explain import explain_bisection
from clustering.algorithms.bisecting_kmeans.view import bisecting_scene
from clustering.declaration.algorithm import SEED, Algorithm, Objective
from clustering.declaration.memory import frames_memory
from clustering.parameters import Number

BISECTING_KMEANS = Algorithm(
    generator=bisecting_kmeans,
    family="prototype",
    parameters=(
        Number("k", default=4, least=1, most=100, slider=(1, 15, 1)),
        Number("trials", default=3, least=1, most=50, slider=(1, 10, 1)),
        SEED,
    ),
    view=bisecting_scene,
    code=lambda values: [bisect, bisecting_kmeans],
    explain=explain_bisection,
    opens_on={"sample": "blobs"},
    extra_memory=lambda rows, columns, values: frames_memory(4 * values["k"], values["k"], rows, columns),
    reshuffle=lambda values: {},
    objective=Objective("sse", lambda result, values: result.sse, effort=20),
)
