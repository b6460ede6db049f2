from clustering.catalog.categories import KMODES
from clustering.ui.page import show_algorithm

show_algorithm(KMODES)
