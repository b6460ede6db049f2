"""A point's distance to each centre, medoid, prototype or mode."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from clustering.arrays import Floats
from clustering.distances.metric import Metric, Minkowski
from clustering.locales import Sentence, Words
from clustering.tabs.answers import Answer, Note
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject

EUCLIDEAN = Minkowski(2)
MOST_TERMS = 6  # in a distance that is written out


def explain_nearest(subject: Subject, centers: Floats, noun: str) -> Answer:
    distances = distances_to(subject, centers)
    ranking, name = Ranking(subject, distances, subject.cluster), namer(subject, noun)
    return distances_answer(ranking, ranking.verdict(name), centers, distances, name)


def distances_to(subject: Subject, places: Floats) -> Floats:
    distances: Floats = np.linalg.norm(places - subject.place, axis=1)
    return distances


def namer(subject: Subject, noun: str) -> Callable[[int], Words]:
    return lambda index: subject.say(noun, index=index)


def distances_answer(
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
