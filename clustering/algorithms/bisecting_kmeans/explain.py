"""A point's distance to each centre, and to the halves of its cluster's trial split."""

from clustering.algorithms.bisecting_kmeans.algorithm import BisectingResult
from clustering.algorithms.bisecting_kmeans.view import Bisection
from clustering.tabs.answers import Answer
from clustering.tabs.point.centers import distances_answer, distances_to, namer
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject


def explain_bisection(subject: Subject[BisectingResult, Bisection]) -> Answer:
    centers, halves = subject.fact
    distances = distances_to(subject, centers)
    ranking, name = Ranking(subject, distances, subject.cluster), namer(subject, "center")
    says = ranking.verdict(name) + [subject.say("never_crosses")] * (ranking.best != ranking.own)
    if subject.cluster in halves:
        staying, leaving = distances_to(subject, halves[subject.cluster])
        says.append(subject.say("trial", staying=staying, leaving=leaving))
    return distances_answer(ranking, says, centers, distances, name)
