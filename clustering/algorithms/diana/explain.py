"""A point's cluster now, and the height at which that next splits."""

from clustering.algorithms.hierarchy.branches import Level
from clustering.algorithms.hierarchy.explain import Ancestors
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.locales import Sentence
from clustering.tabs.answers import Answer
from clustering.tabs.point.centers import distances_to
from clustering.tabs.point.subject import Subject


def explain_splitting(subject: Subject[Hierarchy, Level]) -> Answer:
    ancestors = Ancestors(subject)
    now, forks = ancestors.now, range(len(ancestors.nodes) - 1, 0, -1)
    if now not in forks:
        return ancestors.answer([], forks, None, "parts_from")
    says = subject.say("next_parts", other=ancestors.name(ancestors.other(now)), height=ancestors.height(now))
    return ancestors.answer([says, *_mean_distances(subject)], forks, now, "parts_from")


def _mean_distances(subject: Subject[Hierarchy, Level]) -> list[Sentence]:
    """The mean distances that DIANA compares, if it is splitting the point's cluster."""
    level = subject.fact
    if level.sides is None or not any(subject.point in side for side in level.sides):
        return []
    rest, group = (
        distances_to(subject, subject.cloud.points[side[side != subject.point]]) for side in level.sides
    )
    if subject.point in level.sides[1]:
        return [subject.say("in_splinter")]
    if not len(rest):
        return []
    if not len(group):
        return [subject.say("mean_to_others", rest=rest.mean())]
    return [subject.say("mean_to_sides", rest=rest.mean(), group=group.mean())]
