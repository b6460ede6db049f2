"""The tabs beside the plot that judge a run and help to tune it. They never hold up the plot."""

from clustering.tabs.answers import Tab
from clustering.algorithms.dbscan.tabs import CHOOSE_EPS
from clustering.algorithms.dbscan.tabs import EPS_MAP
from clustering.tabs.choose_k import CHOOSE_K
from clustering.tabs.point import POINT
from clustering.tabs.scores import SCORES
from clustering.tabs.starts import STARTS

TABS: dict[str, Tab] = {tab.name: tab for tab in (SCORES, CHOOSE_K, STARTS, CHOOSE_EPS, EPS_MAP, POINT)}
