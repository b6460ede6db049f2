from clustering.catalog import DBSCAN
from clustering.ui.page import show_algorithm

show_algorithm(DBSCAN)
