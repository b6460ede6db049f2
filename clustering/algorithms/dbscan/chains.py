"""Two points in DBSCAN: directly reachable, reachable or connected, and the chain that shows it."""

from itertools import pairwise

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult
from clustering.algorithms.dbscan.reachability import Reachability
from clustering.algorithms.dbscan.view import k_distances_of
from clustering.locales import Sentence, Words
from clustering.steps import NO_CLUSTER
from clustering.tabs.answers import Answer, Note, Question
from clustering.tabs.point.subject import Subject
from clustering.timeline.balls import Ball
from clustering.timeline.layers import Layer, layer_of
from clustering.timeline.panels import Cell, Row, Table

MOST_ARROWS = 500  # in a chain; past that, each stands for several links
MOST_NAMED = 8

Chain = list[int]  # rows, each directly reachable from the one before; empty if there is no such chain


def reachability_of(question: Question[DbscanResult, None]) -> Reachability:
    job = question.job
    curve, values = k_distances_of(job.cloud, job.points_and_metric[1]), job.values
    return Reachability(curve.index, curve.space, values["eps"], values["min_pts"], question.scene.result)


def ball_around(subject: Subject[DbscanResult, None], row: int, cluster: int, style: str = "reach") -> Layer:
    ball = Ball(subject.cloud, subject.question.job.points_and_metric[1], subject.values["eps"])
    layer = ball.layer(style)
    x, y = subject.cloud.xy[row].tolist()
    layer.show(ball.around(x, y, cluster))
    return layer


def explain_pair(subject: Subject[DbscanResult, None], first: int) -> Answer:
    """`first` was clicked before the subject. The step plays no part, so playing the run searches once."""
    key = (subject.question.scene.timeline.id, first, subject.point)
    return subject.cloud.remember("pair", key, lambda: _relate(subject, first))


def _relate(subject: Subject[DbscanResult, None], first: int) -> Answer:
    second, number = subject.point, subject.cloud.number
    forward, backward, through = _find_chains(subject.question, first, second)
    says: list[Sentence]
    if chain := forward or backward:
        drawn = [chain]
        says = [subject.say("chain", chain=_spelt(subject, chain), count=len(chain) - 1)]
        if not (forward and backward):
            says.append(subject.say("one_way", end=number(chain[-1])))
    elif through:
        middle = len(through) // 2
        drawn = [through[middle::-1], through[middle:]]
        says = [subject.say("connected_through", core=number(through[middle]))]
    else:
        drawn, says = [], [subject.say("unconnected")]
    if any(len(chain) > MOST_ARROWS for chain in drawn):
        says.append(subject.say("long_chain"))

    def mark(holds: bool) -> Words | Cell:
        return Cell(subject.say("yes"), "strong") if holds else Cell(subject.say("no"), "faint")

    directions = [(first, second), (second, first)]
    header = [subject.say("direction", start=number(start), end=number(end)) for start, end in directions]
    rows = [
        Row([subject.say("directly_reachable"), mark(len(forward) == 2), mark(len(backward) == 2)]),
        Row([subject.say("reachable"), mark(bool(forward)), mark(bool(backward))]),
        Row([subject.say("connected"), mark(bool(drawn)), mark(bool(drawn))]),
    ]
    layers = [
        ball_around(subject, first, NO_CLUSTER, "probe dashed"),
        layer_of("spots", "halo", [first]),
        *(_arrows(subject, chain) for chain in drawn),
    ]
    return Answer([Table(None, ["", *header], rows), Note(says)], layers=layers)


def _find_chains(
    question: Question[DbscanResult, None], first: int, second: int
) -> tuple[Chain, Chain, Chain]:
    """From the first to the second, and back; and failing both, a path of core points between them."""
    reach, result = reachability_of(question), question.scene.result
    near_first, near_second = (reach.surroundings(row).reachers for row in (first, second))
    sources = np.sort(near_first[np.isin(result.labels[near_first], result.labels[near_second])])
    if not len(sources):  # no cluster reaches both
        return [], [], []
    forward, backward = (
        reach.chain(np.array([start]), end) if result.core[start] else []
        for start, end in ((first, second), (second, first))
    )
    onward = [] if forward or backward else reach.chain(sources, second)
    return forward, backward, onward and [first, *onward]


def _spelt(subject: Subject[DbscanResult, None], chain: Chain) -> str:
    ends = MOST_NAMED // 2
    parts = [chain] if len(chain) <= MOST_NAMED else [chain[:ends], chain[-ends:]]
    return " → … → ".join(" → ".join(str(subject.cloud.number(row)) for row in part) for part in parts)


def _arrows(subject: Subject[DbscanResult, None], chain: Chain) -> Layer:
    stride = len(chain) // (MOST_ARROWS + 1) + 1
    corners = subject.cloud.xy[[*chain[:-1:stride], chain[-1]]]
    return layer_of(
        "arrows", "trail thick short", [(*start, *end, NO_CLUSTER) for start, end in pairwise(corners)]
    )
