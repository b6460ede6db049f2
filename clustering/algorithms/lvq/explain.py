"""A point's distance to each prototype, and the class that the nearest gives it."""

from clustering.algorithms.lvq.algorithm import LvqResult
from clustering.algorithms.lvq.view import Prototypes
from clustering.locales import Words
from clustering.steps import NO_CLUSTER
from clustering.tabs.answers import Answer
from clustering.tabs.point.centers import distances_answer, distances_to
from clustering.tabs.point.ranking import Ranking
from clustering.tabs.point.subject import Subject


def explain_prototypes(subject: Subject[LvqResult, Prototypes]) -> Answer:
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

    return distances_answer(ranking, says + ranking.ties(), centers, distances, name)
