"""Choosing eps: the k-distance curve, and a map of what each eps and MinPts would find."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult
from clustering.algorithms.dbscan.eps import knee
from clustering.algorithms.dbscan.eps_map import MapRow, eps_map, stable_cells
from clustering.algorithms.dbscan.view import k_distance_chart, k_distances_of
from clustering.arrays import Floats
from clustering.job import Job
from clustering.locales import Sentence
from clustering.parameters import spell
from clustering.tabs.answers import Action, Answer, Block, Figure, Note, Pick, Question, Tab
from clustering.timeline.layers import Layer, layer_of
from clustering.timeline.panels import Chart

MOST_NEIGHBOURS = 30_000_000  # points × MinPts: an exact curve past this takes too long
MAP_EPS_COUNT = 40
MAP_MIN_PTS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30)
EPS_TICKS, MIN_PTS_TICKS = list(range(2, MAP_EPS_COUNT, 7)), [0, 3, 6, 9, 11]  # the cells that are labelled
MOST_AT_ONCE = 5000  # points whose map is done before anyone could watch it grow
# Counts are labels more than amounts, so neighbouring ones get unlike colours. 0 and 1 are greys.
COUNT_COLORS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#999933")
NO_CLUSTER_COLOR, ONE_CLUSTER_COLOR = "#c8c8c8", "#808080"
NOISE_COLORS = ("rgba(213,94,0,0.04)", "rgba(213,94,0,1)")
UNSTABLE_OPACITY = 0.28


def _distance_key(job: Job) -> tuple[object, ...]:
    return tuple(job.values[name] for name in ("metric", "p", "weights"))


def _suggestion(job: Job, min_pts: int) -> float:
    (eps,) = (each for each in job.algorithm.parameters if each.name == "eps")
    value: float = eps.suggestion(job.cloud, {**job.values, "min_pts": min_pts})
    return value


def _curve(question: Question[DbscanResult, None]) -> Iterator[Answer]:
    job = question.job
    min_pts = job.values["min_pts"]
    if min_pts > len(job.cloud):
        yield Answer([Note([("choose_eps.too_few", {"min_pts": min_pts})])])
        return
    distances = k_distances_of(job.cloud, job.points_and_metric[1])
    key = (min_pts, _distance_key(job))
    measure = distances.exact if len(job.cloud) * min_pts <= MOST_NEIGHBOURS else distances.at
    curve = job.cloud.remember("k_distance_curve", key, lambda: np.sort(measure(min_pts)))
    bend = knee(curve)
    place = (100 * (bend + 1) / len(curve), curve[bend])
    marker, label = layer_of("markers", "bead", [(*place, -1)]), Layer("texts", "label above")
    label.show([(place[0] - 8, place[1], label.word(("choose_eps.knee", {"eps": place[1]})), -1)])

    name = "choose_eps.curve" if len(curve) == len(job.cloud) else "choose_eps.curve_sampled"
    title: Sentence = (name, {"count": len(curve), "min_pts": min_pts})
    chart = k_distance_chart(title, curve, job.values["eps"], must_show=place[1])
    suggestion = _suggestion(job, min_pts)
    core = np.searchsorted(curve, job.values["eps"], side="right")
    use = ("choose_eps.use", {"eps": suggestion}), Action({"eps": spell(suggestion)})
    blocks: list[Block] = [
        Figure(chart, layers=[marker, label], height=13),
        Note([("choose_eps.reading", {"core": core, "count": len(curve)})], use),
    ]
    if job.cloud.remember("densities_differ", _distance_key(job), distances.densities_differ):
        blocks.append(Note([("choose_eps.no_single_eps", {})]))
    yield Answer(blocks)


def _map(question: Question[DbscanResult, None]) -> Iterator[Answer]:
    job = question.job
    least, most = _suggestion(job, 4) / 4, 2.5 * _suggestion(job, 15)
    steps = np.geomspace(least, max(most, 10 * least), MAP_EPS_COUNT)
    eps_values = np.array([float(f"{eps:.3g}") for eps in steps])  # what is shown is what a click applies
    # Rows outlast a question, so after a slider move the map goes on from where it was.
    known: dict[int, MapRow] = job.cloud.remember("eps_map", _distance_key(job), dict)
    if missing := [min_pts for min_pts in MAP_MIN_PTS if min_pts not in known]:
        points, metric = job.points_and_metric
        for row in eps_map(points, eps_values.tolist(), missing, metric=metric):
            known[row.min_pts] = row
            if len(job.cloud) > MOST_AT_ONCE:
                yield Answer(_map_blocks(job, eps_values, known), len(known) / len(MAP_MIN_PTS))
    yield Answer(_map_blocks(job, eps_values, known))


def _map_blocks(job: Job, eps_values: Floats, known: dict[int, MapRow]) -> list[Block]:
    rows = [known[min_pts] for min_pts in MAP_MIN_PTS if min_pts in known]
    counts, noise = np.array([row.counts for row in rows]), np.array([row.noise for row in rows])
    stable = stable_cells(counts, noise)
    picks = [
        Pick(column, line, *_cell(row, column, eps))
        for line, row in enumerate(rows)
        for column, eps in enumerate(eps_values.tolist())
    ]
    here = Layer("markers", "bead")
    if eps_values[0] <= job.values["eps"] <= eps_values[-1]:
        x = np.interp(job.values["eps"], eps_values, range(MAP_EPS_COUNT))
        here.show([(x, np.interp(job.values["min_pts"], MAP_MIN_PTS, range(len(MAP_MIN_PTS))), -1)])

    layout = {
        "xaxis": _axis([f"{eps:.2g}" for eps in eps_values], EPS_TICKS),
        "yaxis": _axis([str(min_pts) for min_pts in MAP_MIN_PTS], MIN_PTS_TICKS),
    }
    count_chart = Chart(("choose_eps.counts", {}), _count_traces(counts, stable), layout)
    noise_trace = _heatmap(noise, zmin=0, zmax=1, colorscale=_scale(NOISE_COLORS))
    return [
        Figure(count_chart, picks, [_labels(counts, stable), here], height=9.4),
        Figure(Chart(("choose_eps.noise", {}), [noise_trace], layout), picks, [here], height=6.6),
        Note([("choose_eps.stable" if stable.any() else "choose_eps.nothing_stable", {})]),
    ]


def _cell(row: MapRow, column: int, eps: float) -> tuple[Sentence, Action]:
    """What a cell of the map says, and what a click on it does."""
    found = {"count": row.counts[column], "noise": round(100 * row.noise[column])}
    says = ("choose_eps.cell", {"eps": eps, "min_pts": row.min_pts, **found})
    return says, Action({"eps": spell(eps), "min_pts": str(row.min_pts)})


def _count_traces(counts: np.ndarray, stable: np.ndarray) -> list[dict[str, Any]]:
    """Every cell faintly, and the stable ones in full colour over them."""
    colors = [NO_CLUSTER_COLOR, ONE_CLUSTER_COLOR, *COUNT_COLORS]
    shades = np.where(counts < 2, counts, 2 + (counts - 2) % len(COUNT_COLORS))
    by_count = {"zmin": 0, "zmax": len(colors) - 1, "colorscale": _scale(colors)}
    return [
        _heatmap(shades, opacity=UNSTABLE_OPACITY, **by_count),
        _heatmap(np.where(stable, shades, None), **by_count),  # type: ignore[call-overload]
    ]


def _labels(counts: np.ndarray, stable: np.ndarray) -> Layer:
    """Each stable count, written on the cell nearest the middle of those that have it."""
    layer = Layer("texts", "label strong")
    for count in np.unique(counts[stable]):
        cells = np.argwhere(stable & (counts == count))
        line, column = cells[np.abs(cells - np.median(cells, axis=0)).sum(axis=1).argmin()]
        layer.add([(column, line, layer.word(int(count)), -1)])
    return layer


def _heatmap(values: np.ndarray, **style: object) -> dict[str, Any]:
    return {"type": "heatmap", "z": values.tolist(), "showscale": False, **style}


def _scale(colors: Sequence[str]) -> list[tuple[float, str]]:
    return [(place / (len(colors) - 1), color) for place, color in enumerate(colors)]


def _axis(cells: list[str], ticks: list[int]) -> dict[str, Any]:
    texts = [cells[tick] for tick in ticks]
    return {"range": [-0.5, len(cells) - 0.5], "tickvals": ticks, "ticktext": texts, "showgrid": False}


CHOOSE_EPS = Tab("choose_eps", _curve, ("choose_eps",))
EPS_MAP = Tab("eps_map", _map, CHOOSE_EPS.topics)
