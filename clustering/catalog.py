"""One declaration per algorithm. Navigation, controls, links, flags and the contract tests come from here."""

from clustering.algorithms.distances.page import DISTANCES
from clustering.algorithms.bisecting_kmeans.page import BISECTING_KMEANS
from clustering.algorithms.kmodes.page import KMODES
from clustering.algorithms.kmodes.page import KPROTOTYPES
from clustering.algorithms.kmeans.page import KMEANS
from clustering.algorithms.dbscan.page import DBSCAN
from clustering.algorithms.agnes.page import AGNES
from clustering.algorithms.diana.page import DIANA
from clustering.algorithms.lvq.page import LVQ
from clustering.algorithms.mean_shift.page import MEAN_SHIFT
from clustering.algorithms.kmedoids.page import KMEDOIDS
from clustering.algorithms.gaussian_mixture.page import GAUSSIAN_MIXTURE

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
