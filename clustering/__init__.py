"""Clustering algorithms as generators of steps."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from clustering import metrics as metrics
    from clustering.algorithms.agnes import agnes as agnes
    from clustering.algorithms.bisecting_kmeans import bisecting_kmeans as bisecting_kmeans
    from clustering.algorithms.dbscan import dbscan as dbscan
    from clustering.algorithms.diana import diana as diana
    from clustering.algorithms.gaussian_mixture import gaussian_mixture as gaussian_mixture
    from clustering.algorithms.kmeans import kmeans as kmeans
    from clustering.algorithms.kmedoids import kmedoids as kmedoids
    from clustering.algorithms.kmodes import kmodes as kmodes
    from clustering.algorithms.kmodes import kprototypes as kprototypes
    from clustering.algorithms.lvq import lvq as lvq
    from clustering.algorithms.mean_shift import mean_shift as mean_shift
    from clustering.algorithms.mean_shift import suggest_bandwidth as suggest_bandwidth
    from clustering.algorithms.metric import GreatCircle as GreatCircle
    from clustering.algorithms.metric import Minkowski as Minkowski
    from clustering.algorithms.steps import run as run
    from clustering.algorithms.vdm import MinkovDM as MinkovDM
    from clustering.algorithms.vdm import vdm as vdm
    from clustering.data.reading import read_table as read_table
    from clustering.data.selection import choose as choose
    from clustering.data.tables import load_sample as load_sample
    from clustering.errors import InputError as InputError
    from clustering.tuning.eps import suggest_eps as suggest_eps
    from clustering.tuning.k import suggest_k as suggest_k
    from clustering.ui.notebook import show as show

# Numba and pandas are slow to load, so each name's module waits until the name is used.
_MODULES = {
    "GreatCircle": "algorithms.metric",
    "InputError": "errors",
    "MinkovDM": "algorithms.vdm",
    "Minkowski": "algorithms.metric",
    "agnes": "algorithms.agnes",
    "bisecting_kmeans": "algorithms.bisecting_kmeans",
    "choose": "data.selection",
    "dbscan": "algorithms.dbscan",
    "diana": "algorithms.diana",
    "gaussian_mixture": "algorithms.gaussian_mixture",
    "kmeans": "algorithms.kmeans",
    "kmedoids": "algorithms.kmedoids",
    "kmodes": "algorithms.kmodes",
    "kprototypes": "algorithms.kmodes",
    "load_sample": "data.tables",
    "lvq": "algorithms.lvq",
    "mean_shift": "algorithms.mean_shift",
    "metrics": "metrics",
    "read_table": "data.reading",
    "run": "algorithms.steps",
    "show": "ui.notebook",
    "suggest_bandwidth": "algorithms.mean_shift",
    "suggest_eps": "tuning.eps",
    "suggest_k": "tuning.k",
    "vdm": "algorithms.vdm",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = import_module(f"{__name__}.{_MODULES[name]}")
    globals()[name] = module if name == "metrics" else getattr(module, name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
