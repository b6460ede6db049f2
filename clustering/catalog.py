"""One declaration per algorithm. Navigation, controls, links, flags and the contract tests come from here."""

from clustering.algorithms.agnes.page import AGNES
from clustering.algorithms.bisecting_kmeans.page import BISECTING_KMEANS
from clustering.algorithms.dbscan.page import DBSCAN
from clustering.algorithms.diana.page import DIANA
from clustering.algorithms.distances.page import DISTANCES
from clustering.algorithms.gaussian_mixture.page import GAUSSIAN_MIXTURE
from clustering.algorithms.kmeans.page import KMEANS
from clustering.algorithms.kmedoids.page import KMEDOIDS
from clustering.algorithms.kmodes.page import KMODES, KPROTOTYPES
from clustering.algorithms.lvq.page import LVQ
from clustering.algorithms.mean_shift.page import MEAN_SHIFT
from clustering.declaration.algorithm import Algorithm
from clustering.tabs.offered import tabs_of

ALGORITHMS: dict[str, Algorithm] = {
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
HEADLINE: tuple[Algorithm, Algorithm] = (KMEANS, DBSCAN)  # on the home page, compared, and compiled first
TABS = {name: tab for algorithm in PAGES.values() for name, tab in tabs_of(algorithm).items()}
