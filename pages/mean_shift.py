from clustering.algorithms.mean_shift.page import MEAN_SHIFT
from clustering.ui.page import show_algorithm

show_algorithm(MEAN_SHIFT)
