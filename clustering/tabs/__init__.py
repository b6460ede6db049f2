"""The tabs beside the plot that judge a run and help to tune it. They never hold up the plot."""
