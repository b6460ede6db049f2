"""Which tabs a page has."""

from clustering.declaration.algorithm import Algorithm
from clustering.tabs.answers import Tab
from clustering.tabs.choose_k import CHOOSE_K
from clustering.tabs.point import POINT
from clustering.tabs.predict import PREDICT
from clustering.tabs.scores import SCORES
from clustering.tabs.starts import STARTS


def tabs_of(algorithm: Algorithm) -> dict[str, Tab]:
    """By name. Predict is among them, as it is answered in the same way, though it has a switch instead."""
    offered = [
        (SCORES, algorithm.finds_clusters),
        (CHOOSE_K, algorithm.objective),
        (STARTS, algorithm.objective and algorithm.reshuffle),
        *((tab, True) for tab in algorithm.tabs),
        (POINT, algorithm.explain),
        (PREDICT, algorithm.questions),
    ]
    return {tab.name: tab for tab, suits in offered if suits}
