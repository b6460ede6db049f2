"""The tabs beside the plot that judge a run and help to tune it. They never hold up the plot."""

from clustering.insights.answers import Tab

TABS: dict[str, Tab] = {tab.name: tab for tab in ()}
