from clustering.algorithms.gaussian_mixture.page import GAUSSIAN_MIXTURE
from clustering.ui.page import show_algorithm

show_algorithm(GAUSSIAN_MIXTURE)
