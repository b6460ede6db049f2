from clustering.catalog.mean_shift import MEAN_SHIFT
from clustering.ui.page import show_algorithm

show_algorithm(MEAN_SHIFT)
