"""A point's distance to each centre, medoid, prototype or mode."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from clustering.distances.metric import Metric
from clustering.distances.metric import Minkowski
from clustering.distances.metric import as_space
from clustering.steps import NO_CLUSTER
from clustering.arrays import Floats
from clustering.distances.space import fill_distances
from clustering.tabs.answers import Answer
from clustering.tabs.answers import Note
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject
from clustering.timeline.panels import Sentence
from clustering.timeline.panels import Words

EUCLIDEAN = Minkowski(2)
MOST_TERMS = 6  # in a distance that is written out


def explain_means(subject: Subject) -> Answer:
    return explain_nearest(subject, subject.fact, "center")


def explain_nearest(subject: Subject, centers: Floats, noun: str) -> Answer:
    distances = distances_to(subject, centers)
    ranking, name = Ranking(subject, distances, subject.cluster), _namer(subject, noun)
    return _answer(ranking, ranking.verdict(name), centers, distances, name)


def explain_bisection(subject: Subject) -> Answer:
    centers, halves = subject.fact
    distances = distances_to(subject, centers)
    ranking, name = Ranking(subject, distances, subject.cluster), _namer(subject, "center")
    says = ranking.verdict(name) + [subject.say("never_crosses")] * (ranking.best != ranking.own)
    if subject.cluster in halves:
        staying, leaving = distances_to(subject, halves[subject.cluster])
        says.append(subject.say("trial", staying=staying, leaving=leaving))
    return _answer(ranking, says, centers, distances, name)


def explain_medoids(subject: Subject) -> Answer:
    medoids, cloud = subject.fact, subject.cloud
    points, metric = subject.question.job.points_and_metric
    space, distances = as_space(points, metric), np.empty(len(medoids))
    of_medoids = space._replace(columns=space.columns.take(medoids, axis=1))
    fill_distances(of_medoids, space.columns[:, subject.point].copy(), 0, distances)

    def name(index: int) -> Words:
        return subject.say("medoid", index=index, number=cloud.number(medoids[index]))

    ranking = Ranking(subject, distances, subject.cluster)
    return _answer(ranking, ranking.verdict(name), cloud.points[medoids], distances, name, metric)


def explain_prototypes(subject: Subject) -> Answer:
    """In LVQ the colours are classes, so the subject's `cluster` is its class."""
    centers, classes = subject.fact
    names = subject.question.scene.timeline.class_names
    distances = distances_to(subject, centers)
    ranking = Ranking(subject, distances, NO_CLUSTER, colors=classes)
    given = classes[ranking.best]
    key = "classified" if given == subject.cluster else "misclassified"
    says = [subject.say(key, index=ranking.best, own=names[subject.cluster], given=names[given])]

    def name(index: int) -> Words:
        return subject.say("prototype", index=index, name=names[classes[index]])

    return _answer(ranking, says + ranking.ties(), centers, distances, name)


def distances_to(subject: Subject, places: Floats) -> Floats:
    distances: Floats = np.linalg.norm(places - subject.place, axis=1)
    return distances


def _namer(subject: Subject, noun: str) -> Callable[[int], Words]:
    return lambda index: subject.say(noun, index=index)


def _answer(
    ranking: Ranking,
    says: Sequence[Sentence],
    centers: Floats,
    distances: Floats,
    name: Callable[[int], Words],
    metric: Metric = EUCLIDEAN,
) -> Answer:
    subject, best = ranking.subject, ranking.best
    table = ranking.table(["", subject.say("distance")], lambda each: [name(each), distances[each]])
    notes = subject.caveats()
    if isinstance(metric, Minkowski) and len(subject.place) <= MOST_TERMS:
        working = _written_out(np.abs(centers[best] - subject.place), metric)
        notes.insert(0, subject.say("working", working=working, distance=distances[best]))
    return Answer([Note(says), table, Note(notes)], layers=ranking.lines(centers))


def _written_out(gaps: Floats, metric: Minkowski) -> str:
    """A Minkowski distance as one would work it by hand, from the difference in each column."""
    p, weights = metric.p, metric.weights or [1] * len(gaps)
    counted = [(weight, f"{gap:.4g}") for weight, gap in zip(weights, gaps, strict=True) if weight]
    if p == math.inf:
        return f"max({', '.join(gap for _, gap in counted)})"
    power = {1.0: "", 2.0: "²"}.get(p, f"^{p:g}")
    total = " + ".join(("" if weight == 1 else f"{weight:g} × ") + gap + power for weight, gap in counted)
    return {1.0: total, 2.0: f"√({total})"}.get(p, f"({total})^(1/{p:g})")
