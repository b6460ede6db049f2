from clustering.catalog.centroids import KMEANS
from clustering.ui.page import show_algorithm

show_algorithm(KMEANS)
