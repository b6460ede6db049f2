from clustering.algorithms.lvq.page import LVQ
from clustering.ui.page import show_algorithm

show_algorithm(LVQ)
