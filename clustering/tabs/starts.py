"""A gallery of the local optima that different random starts reach."""

import math
from collections.abc import Iterator

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.locales import Sentence
from clustering.tabs.answers import (
    Answer,
    Block,
    Gallery,
    Note,
    Question,
    Tab,
    Tile,
    tile_colors,
    tile_points,
)
from clustering.tabs.reruns import Reruns, watched
from clustering.timeline.colors import match_colors, point_colors
from clustering.tuning.attempts import Optimum, Outcome, alike, local_optima, try_starts

WORK = 40_000_000  # shared by the starts, and by their k clusters
FEWEST_STARTS, MOST_STARTS = 5, 50
MOST_TILES = 8


def _answer(question: Question) -> Iterator[Answer]:
    reruns, k = Reruns(question), question.job.values["k"]
    seeds = reruns.seeds(WORK / max(k, 5), FEWEST_STARTS, MOST_STARTS)
    known: dict[int, Outcome] = reruns.remembered("starts", k)
    search = try_starts(reruns.attempt, k, (seed for seed in seeds if seed not in known))
    for _ in watched(search, lambda outcome: known.update({outcome.seed: outcome})):
        trying = Note([("starts.trying", {"done": len(known), "starts": len(seeds)})])
        yield Answer([trying], len(known) / len(seeds))
    yield Answer(_blocks(question, reruns, local_optima(known[seed] for seed in seeds), len(seeds)))


def _blocks(question: Question, reruns: Reruns, optima: list[Optimum], starts: int) -> list[Block]:
    cloud, labels = question.job.cloud, question.scene.result.labels
    current = next((each for each in optima if alike(each.best.labels, labels)), None)
    shown = optima[:MOST_TILES]
    if current in optima[MOST_TILES:]:
        shown[-1] = current
    colors_now = point_colors(labels, question.colors)

    def tile(optimum: Optimum) -> Tile:
        best = optimum.best
        value = (f"choose_k.{reruns.objective.name}", {"value": best.value})
        return Tile(
            tile_colors(best.labels, match_colors(best.labels, colors_now)),
            ("starts.tile", {"value": value, "count": optimum.count, "starts": starts}),
            reruns.action(best.k, best.seed, plays=True),
            optimum is current,
        )

    several = ("starts.several", {"starts": starts, "count": len(optima)})
    says: list[Sentence] = [several if len(optima) > 1 else ("starts.one", {"starts": starts})]
    if len(optima) > len(shown):
        says.append(("starts.some_shown", {"count": len(shown)}))
    if current is None:
        says.append(("starts.elsewhere", {}))
    xy = tile_points(cloud) if cloud.axes else _grid(tile_colors(labels, question.colors))
    return [Note(says), Gallery(xy, [tile(each) for each in shown])]


def _grid(colors: Integers) -> Floats:
    """Rows with no numbers have no places, so they stand in a block, sorted by their present colours."""
    ranks = np.argsort(np.argsort(colors, kind="stable"))
    across, down = np.divmod(ranks, math.ceil(math.sqrt(len(colors) / 2)))
    return np.column_stack([across, -down]).astype(np.float64)


STARTS = Tab("starts", _answer, ("starts", "choose_k"))
