"""The validity indices of a run, or of two side by side."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

from clustering.job import Job
from clustering.locales import Sentence, Words
from clustering.metrics import Contingency, PairCounts, Report, Score, score_all
from clustering.tabs.answers import Answer, Block, Note, Question, Tab
from clustering.timeline.panels import Row, Table

MOST_CLUSTERS, MOST_CLASSES = 30, 12  # in the contingency table


def _answer(question: Question) -> Iterator[Answer]:
    if question.other:
        yield Answer(_side_by_side(question, question.other))
        return
    points, metric = question.job.points_and_metric
    report = _report(question, points, metric)
    rows = [
        Row([(f"scores.{name}", {}), _value(score), (f"scores.{score.better}", {})])
        for name, score in report.scores.items()
    ]
    rows.append(Row([("scores.noise", {}), _noise(report), ""]))
    header: list[Words] = [("scores.index", {}), ("scores.value", {}), ("scores.better", {})]
    blocks: list[Block] = [Table(None, header, rows)]
    if notes := _caveats(report) + ([] if report.contingency else [("scores.no_classes", {})]):
        blocks.append(Note(notes))
    if question.scene.predicted is not None:
        blocks.append(Note([("scores.by_prediction", {})]))
    if report.pair_counts and report.contingency:
        blocks += [_pairs_table(report.pair_counts), _contingency_table(report.contingency)]
    yield Answer(blocks)


def _side_by_side(*questions: Question) -> list[Block]:
    """Score two runs by Euclidean distance, whatever each used, so that they can be compared."""
    reports = [_report(each, each.job.cloud.points, "euclidean") for each in questions]
    scores = {**reports[0].scores, **reports[1].scores}
    header: list[Words] = [
        (f"scores.with_{score.better}", {"name": (f"scores.{name}", {})}) for name, score in scores.items()
    ]
    rows = [
        Row(
            [
                side,
                *(_value(report.scores[name]) if name in report.scores else "" for name in scores),
                _noise(report),
            ]
        )
        for side, report in zip("AB", reports, strict=True)
    ]
    notes = [note for report in reports for note in _caveats(report)]
    distinct = [note for place, note in enumerate(notes) if note not in notes[:place]]
    return [Table(None, ["", *header, ("scores.noise", {})], rows), Note([("scores.arrows", {}), *distinct])]


def _report(question: Question, points: Any, metric: Any) -> Report:
    cloud = question.job.cloud
    classes = cloud.classes if cloud.class_column and len(cloud.classes.categories) else None
    return score_all(points, question.scene.groups, classes, metric=metric)


def _value(score: Score) -> Words:
    if not math.isfinite(score.value):
        return "∞" if score.value > 0 else ("scores.undefined", {})
    return ("scores.about", {"value": score.value}) if score.estimated_from else score.value


def _noise(report: Report) -> Words:
    return ("scores.percent", {"value": float(f"{100 * report.noise_share:.3g}")})


def _caveats(report: Report) -> list[Sentence]:
    scores = report.scores.values()
    reasons = dict.fromkeys(score.undefined_because for score in scores if score.undefined_because)
    notes: list[Sentence] = [(f"scores.because_{reason}", {}) for reason in reasons]
    if samples := [score.estimated_from for score in scores if score.estimated_from]:
        notes.append(("scores.estimated", {"count": min(samples)}))
    if report.noise_share:
        notes.append(("scores.noise_left_out", {}))
    return notes


def _pairs_table(pairs: PairCounts) -> Table:
    a, b, c, d = (f"{name} = {count:,}" for name, count in pairs._asdict().items())
    rows = [Row([("scores.same_cluster", {}), a, b]), Row([("scores.other_cluster", {}), c, d])]
    return Table(("scores.pairs", {}), ["", ("scores.same_class", {}), ("scores.other_class", {})], rows)


def _contingency_table(table: Contingency) -> Table:
    counts = np.zeros((min(len(table.clusters), MOST_CLUSTERS), min(len(table.classes), MOST_CLASSES)), int)
    shown = (table.rows < MOST_CLUSTERS) & (table.columns < MOST_CLASSES)
    counts[table.rows[shown], table.columns[shown]] = table.counts[shown]
    rows = [
        Row(
            [("player.cluster", {"cluster": cluster}) if cluster >= 0 else ("scores.noise", {}), *cells],
            cluster,
        )
        for cluster, cells in zip(table.clusters.tolist(), counts.tolist(), strict=False)
    ]
    title = "scores.contingency" if shown.all() else "scores.contingency_corner"
    return Table((title, {}), ["", *map(str, table.classes[:MOST_CLASSES])], rows)


def _memory(job: Job) -> int:
    """Most of it is the two trees in which Dunn's index searches."""
    return 3_000_000 + len(job.cloud) * (250 + 56 * job.width)


SCORES = Tab("scores", _answer, ("scores",), _memory)
