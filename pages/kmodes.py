from clustering.algorithms.kmodes.page import KMODES
from clustering.ui.page import show_algorithm

show_algorithm(KMODES)
