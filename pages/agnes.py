from clustering.catalog.hierarchy import AGNES
from clustering.ui.page import show_algorithm

show_algorithm(AGNES)
