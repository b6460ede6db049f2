from clustering.catalog.mixture import GAUSSIAN_MIXTURE
from clustering.ui.page import show_algorithm

show_algorithm(GAUSSIAN_MIXTURE)
