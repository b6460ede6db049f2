"""One declaration per algorithm. Navigation, controls, links, flags and the contract tests come from here."""

from clustering.catalog.basics import DISTANCES
from clustering.catalog.bisecting import BISECTING_KMEANS
from clustering.catalog.categories import KMODES, KPROTOTYPES
from clustering.catalog.centroids import KMEANS
from clustering.catalog.density import DBSCAN
from clustering.catalog.hierarchy import AGNES, DIANA
from clustering.catalog.lvq import LVQ
from clustering.catalog.mean_shift import MEAN_SHIFT
from clustering.catalog.medoids import KMEDOIDS
from clustering.catalog.mixture import GAUSSIAN_MIXTURE

ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        KMEANS,
        BISECTING_KMEANS,
        KMEDOIDS,
        LVQ,
        GAUSSIAN_MIXTURE,
        DBSCAN,
        MEAN_SHIFT,
        AGNES,
        DIANA,
        KMODES,
        KPROTOTYPES,
    )
}
PAGES = ALGORITHMS | {DISTANCES.name: DISTANCES}
HEADLINE = (KMEANS, DBSCAN)  # on the home page, and compiled first
