"""How often the suggested eps and k are right: `python -m benchmarks.suggestions [eps] [k]`.

Every seed is one that the rules' constants were not chosen on, and so are the families marked "held out".
"""

import sys
from collections.abc import Callable, Iterable, Iterator

import numpy as np
from sklearn.metrics import adjusted_rand_score

import clustering as cl
from benchmarks import labelled_sets as sets
from benchmarks.timing import print_table
from clustering.algorithms.dbscan.eps import k_distances
from clustering.arrays import Floats, Integers

MIN_PTS = 5
SEEDS = range(sets.FIRST_UNSEEN_SEED, sets.FIRST_UNSEEN_SEED + 8)
MOST_VALUES = 50_000  # in a set on which DBSCAN is run at every eps
Judge = Callable[[Floats, Integers], float]


def share_of_best_eps(points: Floats, classes: Integers) -> float:
    """DBSCAN's adjusted Rand index at the suggested eps, over the best that any of 50 others gets."""
    rows = MOST_VALUES // points.shape[1]
    points, classes = points[:rows], classes[:rows]

    def score(eps: float) -> float:
        return float(adjusted_rand_score(classes, cl.run(cl.dbscan(points, eps, MIN_PTS)).labels))

    least, most = np.quantile(k_distances(points, MIN_PTS), [0.05, 0.99])
    ours = score(cl.suggest_eps(points, MIN_PTS))
    return ours / max(ours, *map(score, np.geomspace(least, 3 * most, 50)))


def k_is_right(points: Floats, classes: Integers) -> float:
    """None is right for a single class."""
    return (cl.suggest_k(points) or 1) == int(classes.max()) + 1


def _rows(judge: Judge, parts: dict[str, Iterable[str]]) -> Iterator[tuple[str, str]]:
    for part, names in parts.items():
        means = []
        for name in names:
            means.append(np.mean([judge(*sets.draw(name, seed)) for seed in SEEDS]))
            yield name, f"{means[-1]:.2f}"
        yield f"**All {part}**", f"**{np.mean(means):.3f}**"


def main(names: list[str]) -> None:
    if "eps" in names:
        parts: dict[str, Iterable[str]] = {
            "held out": sets.SHAPES_HELD_OUT | sets.COMPACT_HELD_OUT,
            "tuning families": sets.SHAPES_TUNING | sets.COMPACT_TUNING,
        }
        header = ["Family", "Share of the best adjusted Rand"]
        print_table(f"Suggested eps at MinPts {MIN_PTS}", header, _rows(share_of_best_eps, parts))
    if "k" in names:
        parts = {
            "held out": sets.COMPACT_HELD_OUT,
            "tuning families": sets.COMPACT_TUNING,
            "without clusters": sets.NO_CLUSTERS,
        }
        print_table("Suggested k", ["Family", "Share exactly right"], _rows(k_is_right, parts))


if __name__ == "__main__":
    main(sys.argv[1:] or ["eps", "k"])
