from clustering.algorithms.kmodes.page import KPROTOTYPES
from clustering.ui.page import show_algorithm

show_algorithm(KPROTOTYPES)
