from clustering.catalog.categories import KPROTOTYPES
from clustering.ui.page import show_algorithm

show_algorithm(KPROTOTYPES)
