from clustering.algorithms.kmeans.page import KMEANS
from clustering.ui.page import show_algorithm

show_algorithm(KMEANS)
