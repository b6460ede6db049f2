"""Clustering algorithms as generators of steps."""

from clustering.algorithms.dbscan import dbscan
from clustering.algorithms.kmeans import kmeans
from clustering.algorithms.steps import run
from clustering.data.reading import read_table
from clustering.errors import InputError

__all__ = ["InputError", "dbscan", "kmeans", "read_table", "run"]
