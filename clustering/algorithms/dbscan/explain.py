"""A point in DBSCAN: its neighbourhood, why it is core, border or noise, and what would change that."""

import numpy as np

from clustering.algorithms.dbscan.algorithm import DbscanResult, State
from clustering.algorithms.dbscan.chains import ball_around, explain_pair, reachability_of
from clustering.algorithms.dbscan.reachability import Reachability
from clustering.algorithms.dbscan.view import RESCUED
from clustering.arrays import Integers
from clustering.locales import Sentence
from clustering.parameters import spell
from clustering.steps import NO_CLUSTER
from clustering.tabs.answers import Action, Answer, Block, Note, Question
from clustering.tabs.point.subject import Subject
from clustering.timeline.layers import layer_of

MOST_SPOTS = 1000
MOST_NAMED = 12
MOST_RIVALS = 4
STATES = {
    State.UNVISITED: "unvisited",
    State.NOISE: "noise_so_far",
    State.QUEUED: "queued",
    State.CORE: "core",
    State.BORDER: "border",
    RESCUED: "border",
}


def explain_neighbourhood(subject: Subject[DbscanResult, None]) -> Answer:
    question, reach = subject.question, reachability_of(subject.question)
    result = question.scene.result
    neighbours, reachers = reach.surroundings(subject.point)
    is_noise = result.labels[subject.point] == NO_CLUSTER
    state = "noise" if is_noise and subject.look == State.NOISE else STATES[subject.look]
    counts = {"count": len(neighbours), "min_pts": subject.values["min_pts"]}
    says = [subject.say(state, cluster=subject.cluster, **counts)]
    layers = [
        ball_around(subject, subject.point, subject.cluster),
        layer_of("spots", "neighbour", neighbours[:MOST_SPOTS]),
    ]

    blocks: list[Block]
    if is_noise:
        blocks = [_way_in(subject, reach, says)]
    elif result.core[subject.point]:
        blocks = [Note(says)]
    else:
        claimants = _nearest_of_each_cluster(subject, reach, reachers)
        blocks = [Note(says + _claims(subject, claimants))]
        arrows = [(*subject.cloud.xy[row], *subject.xy, result.labels[row]) for row in claimants]
        layers.append(layer_of("arrows", "stroke thick short", arrows))

    if len(set(question.points)) == 2:
        pair = explain_pair(subject, question.points[0])
        return Answer([*blocks, *pair.blocks, Note(subject.caveats())], layers=[*layers[:2], *pair.layers])
    return Answer([*blocks, Note([subject.say("pick_another"), *subject.caveats()])], layers=layers)


def _way_in(subject: Subject[DbscanResult, None], reach: Reachability, says: list[Sentence]) -> Note:
    key = (subject.question.scene.timeline.id, subject.point)
    eps = subject.cloud.remember("joining_eps", key, lambda: reach.joining_eps(subject.point))
    if eps is None:
        return Note([*says, subject.say("never_joins")])
    button = subject.say("use_eps", eps=eps), Action({"eps": spell(eps)})
    return Note([*says, subject.say("joins_at", eps=eps)], button)


def _nearest_of_each_cluster(
    subject: Subject[DbscanResult, None], reach: Reachability, reachers: Integers
) -> list[int]:
    """Of the core points that reach a border point. The cluster that gets it comes first."""
    labels = subject.question.scene.result.labels
    by_distance = reachers[np.lexsort((reachers, reach.distances(subject.point, reachers)))]
    nearest: list[int] = by_distance[np.unique(labels[by_distance], return_index=True)[1]].tolist()
    return sorted(nearest, key=lambda row: labels[row] != labels[subject.point])[:MOST_RIVALS]


def _claims(subject: Subject[DbscanResult, None], claimants: list[int]) -> list[Sentence]:
    labels = subject.question.scene.result.labels
    says = [
        subject.say(
            "also_reached" if place else "reached", core=subject.cloud.number(row), cluster=labels[row]
        )
        for place, row in enumerate(claimants)
    ]
    return says + [subject.say("order_decides")] * (len(claimants) > 1)


def show_contested(question: Question[DbscanResult, None]) -> Answer:
    """What the tab shows while no point is chosen."""
    cloud = question.job.cloud
    rows = cloud.remember("contested", question.scene.timeline.id, reachability_of(question).contested)
    named = ", ".join(str(cloud.number(row)) for row in rows[:MOST_NAMED]) + ", …" * (len(rows) > MOST_NAMED)
    key = "explain.contested" if len(rows) else "explain.none_contested"
    says: list[Sentence] = [(key, {"count": len(rows), "points": named})]
    if len(rows) > MOST_SPOTS:
        says.append(("explain.some_ringed", {"shown": MOST_SPOTS}))
    notes = Note([("explain.how_dbscan", {})]), Note(says)
    return Answer(notes, layers=[layer_of("spots", "halo", rows[:MOST_SPOTS])])
