"""A point's distance to each centre."""

from clustering.tabs.answers import Answer
from clustering.tabs.point.centers import explain_nearest
from clustering.tabs.point.subject import Subject


def explain_means(subject: Subject) -> Answer:
    return explain_nearest(subject, subject.fact, "center")
