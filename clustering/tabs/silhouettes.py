"""The silhouettes of a clustering of a page's data, and their plot."""

import numpy as np
import pandas as pd

from clustering.arrays import Integers
from clustering.job import Job
from clustering.locales import Words
from clustering.metrics import Profile, silhouette_profile
from clustering.tabs.answers import Figure
from clustering.timeline.layers import Layer, layer_of
from clustering.timeline.panels import Chart

CATEGORY_CELLS = 10_000  # in the sample of a table that has no numbers
FEWEST_ROWS, MOST_ROWS = 50, 1000
MOST_BARS = 300  # shared among the clusters: more would be thinner than a pixel
MOST_NUMBERED = 16


def profile_of(job: Job, labels: Integers) -> Profile:
    if job.cloud.axes:
        points, metric = job.points_and_metric
        return silhouette_profile(points, labels, metric=metric)
    # With a 0/1 column for each value, Manhattan distance is twice the mismatches.
    count = np.clip(CATEGORY_CELLS // len(job.cloud.categories), FEWEST_ROWS, MOST_ROWS)
    rows = np.random.default_rng(0).permutation(len(labels))[:count]
    flags = pd.get_dummies(job.cloud.table.iloc[rows].astype(object), dummy_na=True, dtype=float)
    found = silhouette_profile(flags.to_numpy(), labels[rows], metric="manhattan")
    sampled = len(rows) if len(rows) < len(labels) else None
    return Profile(found.values, found.labels, rows[found.rows], sampled, found.undefined_because)


def silhouette_words(value: float, estimated_from: int | None) -> Words:
    rounded = round(value, 2 if estimated_from else 3)
    return ("scores.about", {"value": rounded}) if estimated_from else rounded


def silhouette_plot(profile: Profile) -> Figure:
    """A bar for each point, cluster by cluster, with a dashed line at their mean."""
    clusters, sizes = np.unique(profile.labels, return_counts=True)
    gap = 0.15 * len(profile.values) / max(len(clusters), 10)
    bars, middles, left = Layer("polygons", "bar"), [], gap
    for cluster, values in zip(clusters, np.split(profile.values, np.cumsum(sizes)[:-1]), strict=True):
        count = min(len(values), 2 + MOST_BARS * len(values) // len(profile.values))
        xs = np.linspace(left, left + len(values), count + 1).repeat(2)
        ys = np.pad(values[np.linspace(0, len(values) - 1, count).astype(int)].repeat(2), 1)
        bars.add([(x, y, cluster, cluster) for x, y in zip(xs, ys, strict=True)])
        middles.append(left + len(values) / 2)
        left += len(values) + gap

    mean = float(profile.values.mean())
    line = layer_of("segments", "probe dashed", [(0, mean, left, mean, -1)])
    every = -(-len(clusters) // MOST_NUMBERED)
    numbers = {"tickvals": middles[::every], "ticktext": clusters[::every].tolist(), "tickangle": 0}
    layout = {
        "xaxis": {"range": [0, left], "showgrid": False, **numbers},
        "yaxis": {"range": [min(float(profile.values.min()), 0) - 0.03, 1]},
    }
    title = ("choose_k.profile", {"value": silhouette_words(mean, profile.estimated_from)})
    return Figure(Chart(title, [], layout), layers=[bars, line], height=6)
