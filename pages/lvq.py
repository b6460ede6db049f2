from clustering.catalog.lvq import LVQ
from clustering.ui.page import show_algorithm

show_algorithm(LVQ)
