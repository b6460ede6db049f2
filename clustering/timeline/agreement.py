"""Where two clusterings of the same points agree."""

import numpy as np

from clustering.arrays import Integers, Mask
from clustering.timeline.colors import COLOR_COUNT


def pair_clusters(first: Integers, second: Integers, count: int) -> Integers:
    """For each of the second's `count` clusters, its partner in the first, or -1. Big overlaps go first."""
    both = (first >= 0) & (second >= 0)
    pairs, overlaps = np.unique(first[both].astype(np.int64) * count + second[both], return_counts=True)
    partners, taken = np.full(count, -1), set()
    for pair in pairs[np.argsort(-overlaps, kind="stable")].tolist():
        one, other = divmod(pair, count)
        if one not in taken and partners[other] < 0:
            partners[other] = one
            taken.add(one)
    return partners


def disagreeing(first: Integers, second: Integers, partners: Integers) -> Mask:
    """Points that are neither in paired clusters nor noise in both."""
    unpaired = -2
    differs: Mask = np.append(np.where(partners < 0, unpaired, partners), -1)[second] != first
    return differs


def partner_colors(colors: Integers, partners: Integers) -> Integers:
    """Paired clusters share a colour, and the others take the colours that are least used."""
    spare = np.argsort(np.bincount(colors, minlength=COLOR_COUNT), kind="stable")
    matched = np.append(colors, 0)[partners]
    matched[partners < 0] = np.resize(spare, np.count_nonzero(partners < 0))
    return matched
