"""Clustering algorithms as generators of steps."""

from clustering.algorithms.steps import run
from clustering.errors import InputError

__all__ = ["InputError", "run"]
