from clustering.catalog.density import DBSCAN
from clustering.ui.page import show_algorithm

show_algorithm(DBSCAN)
