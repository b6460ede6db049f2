from clustering.algorithms.bisecting_kmeans.page import BISECTING_KMEANS
from clustering.ui.page import show_algorithm

show_algorithm(BISECTING_KMEANS)
