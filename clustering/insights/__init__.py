"""The tabs beside the plot that judge a run and help to tune it. They never hold up the plot."""

from clustering.insights.answers import Tab
from clustering.insights.choose_eps import CHOOSE_EPS, EPS_MAP
from clustering.insights.choose_k import CHOOSE_K
from clustering.insights.point import POINT
from clustering.insights.scores import SCORES
from clustering.insights.starts import STARTS

TABS: dict[str, Tab] = {tab.name: tab for tab in (SCORES, CHOOSE_K, STARTS, CHOOSE_EPS, EPS_MAP, POINT)}
