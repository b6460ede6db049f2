"""Clustering algorithms as generators of steps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clustering import metrics
from clustering.algorithms.agnes import agnes
from clustering.algorithms.bisecting_kmeans import bisecting_kmeans
from clustering.algorithms.dbscan import dbscan
from clustering.algorithms.diana import diana
from clustering.algorithms.gaussian_mixture import gaussian_mixture
from clustering.algorithms.kmeans import kmeans
from clustering.algorithms.kmedoids import kmedoids
from clustering.algorithms.lvq import lvq
from clustering.algorithms.mean_shift import mean_shift, suggest_bandwidth
from clustering.algorithms.metric import GreatCircle, Minkowski
from clustering.algorithms.steps import run
from clustering.errors import InputError

if TYPE_CHECKING:
    from clustering.algorithms.kmodes import kmodes, kprototypes
    from clustering.algorithms.vdm import MinkovDM, vdm
    from clustering.data.reading import read_table
    from clustering.data.selection import choose
    from clustering.data.tables import load_sample
    from clustering.ui.notebook import show

# These load pandas, which costs 70 MB and a third of a second, so they wait until they are used.
_ON_FIRST_USE = {
    "MinkovDM": "algorithms.vdm",
    "choose": "data.selection",
    "kmodes": "algorithms.kmodes",
    "kprototypes": "algorithms.kmodes",
    "load_sample": "data.tables",
    "read_table": "data.reading",
    "show": "ui.notebook",
    "vdm": "algorithms.vdm",
}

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
    "vdm",
]


def __getattr__(name: str) -> Any:
    if name not in _ON_FIRST_USE:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_ON_FIRST_USE[name]}"), name)
