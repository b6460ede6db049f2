from clustering.algorithms.diana.page import DIANA
from clustering.ui.page import show_algorithm

show_algorithm(DIANA)
