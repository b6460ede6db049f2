from clustering.algorithms.kmedoids.page import KMEDOIDS
from clustering.ui.page import show_algorithm

show_algorithm(KMEDOIDS)
