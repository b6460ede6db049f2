from clustering.algorithms.dbscan.page import DBSCAN
from clustering.ui.page import show_algorithm

show_algorithm(DBSCAN)
