"""Clustering algorithms as generators of steps."""

# Numba and pandas are slow to load, so each name's module waits until the name is used.
lazy import clustering.metrics as metrics
lazy from clustering.algorithms.agnes.algorithm import agnes
lazy from clustering.algorithms.bisecting_kmeans.algorithm import bisecting_kmeans
lazy from clustering.algorithms.dbscan.algorithm import dbscan
lazy from clustering.algorithms.dbscan.eps import suggest_eps
lazy from clustering.algorithms.diana.algorithm import diana
lazy from clustering.algorithms.gaussian_mixture.algorithm import gaussian_mixture
lazy from clustering.algorithms.kmeans.algorithm import kmeans
lazy from clustering.algorithms.kmedoids.algorithm import kmedoids
lazy from clustering.algorithms.kmodes.algorithm import kmodes, kprototypes
lazy from clustering.algorithms.lvq.algorithm import lvq
lazy from clustering.algorithms.mean_shift.algorithm import mean_shift, suggest_bandwidth
lazy from clustering.data.reading import read_table
lazy from clustering.data.selection import choose
lazy from clustering.data.tables import load_sample
lazy from clustering.distances.metric import GreatCircle, Minkowski
lazy from clustering.distances.vdm import MinkovDM, vdm
lazy from clustering.errors import InputError
lazy from clustering.steps import run
lazy from clustering.tuning.k import suggest_k
lazy from clustering.ui.notebook import show

__all__ = [
    "GreatCircle",
    "InputError",
    "MinkovDM",
    "Minkowski",
    "agnes",
    "bisecting_kmeans",
    "choose",
    "dbscan",
    "diana",
    "gaussian_mixture",
    "kmeans",
    "kmedoids",
    "kmodes",
    "kprototypes",
    "load_sample",
    "lvq",
    "mean_shift",
    "metrics",
    "read_table",
    "run",
    "show",
    "suggest_bandwidth",
    "suggest_eps",
    "suggest_k",
    "vdm",
]
