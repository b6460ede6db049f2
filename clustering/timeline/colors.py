"""Cluster colours, and keeping them in place when a slider moves."""

import numpy as np
import scipy  # it loads scipy.optimize on first use, which spares the command line

from clustering.arrays import Integers

# Okabe and Ito's colour-blind-safe colours, then some of Paul Tol's; lighter on a dark page.
PALETTES = {
    "light": ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
              "#332288", "#999933", "#882255", "#44aa99", "#aa4499", "#7a4e12"),
    "dark": ("#3d9be0", "#e69f00", "#1fbf8f", "#e090bd", "#a5dcff", "#f0702a",
             "#9a8cf5", "#f0e442", "#d14d72", "#8fe0d0", "#c95fd0", "#c2a077"),
}  # fmt: skip
COLOR_COUNT = len(PALETTES["light"])


def match_colors(labels: Integers, earlier: Integers | None) -> Integers:
    """A palette index for each cluster, so that as many points as possible keep their `earlier` one.

    `earlier` has one palette index per point, or -1. No colour repeats until all are in use.
    """
    cluster_count = int(labels.max()) + 1
    colors = np.arange(cluster_count) % COLOR_COUNT
    if earlier is None:
        return colors

    both = (labels >= 0) & (earlier >= 0)
    pairs = labels[both].astype(np.intp) * COLOR_COUNT + earlier[both]
    overlap = np.bincount(pairs, minlength=cluster_count * COLOR_COUNT).reshape(-1, COLOR_COUNT)
    # The largest clusters share out the palette, then the next largest share it out again. The first
    # colours are the most distinct, so they win when nothing else decides.
    preference = overlap - np.arange(COLOR_COUNT) / COLOR_COUNT**2
    by_size = np.argsort(-np.bincount(labels[labels >= 0]), kind="stable")
    for start in range(0, min(cluster_count, 20 * COLOR_COUNT), COLOR_COUNT):
        clusters = by_size[start : start + COLOR_COUNT]
        colors[clusters] = scipy.optimize.linear_sum_assignment(preference[clusters], maximize=True)[1]
    return colors


def point_colors(labels: Integers, colors: Integers) -> Integers:
    """Each point's palette index, and -1 for noise."""
    return np.append(colors, -1).astype(np.int8)[labels]
