from clustering.catalog.medoids import KMEDOIDS
from clustering.ui.page import show_algorithm

show_algorithm(KMEDOIDS)
