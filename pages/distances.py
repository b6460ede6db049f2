from clustering.catalog.basics import DISTANCES
from clustering.ui.page import show_algorithm

show_algorithm(DISTANCES)
