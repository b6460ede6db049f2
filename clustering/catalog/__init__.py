"""One declaration per algorithm. Navigation, controls, links, flags and the contract tests come from here."""

from clustering.catalog.centroids import KMEANS
from clustering.catalog.density import DBSCAN

ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        KMEANS,
        DBSCAN,
    )
}
PAGES = ALGORITHMS
