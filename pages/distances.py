from clustering.algorithms.distances.page import DISTANCES
from clustering.ui.page import show_algorithm

show_algorithm(DISTANCES)
