from clustering.algorithms.agnes.page import AGNES
from clustering.ui.page import show_algorithm

show_algorithm(AGNES)
