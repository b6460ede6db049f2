"""A point's cluster now, and the height at which that next merges."""

from clustering.algorithms.hierarchy.branches import Level
from clustering.algorithms.hierarchy.explain import Ancestors
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.tabs.answers import Answer
from clustering.tabs.point.subject import Subject


def explain_merging(subject: Subject[Hierarchy, Level]) -> Answer:
    ancestors = Ancestors(subject)
    now, forks = ancestors.now, range(1, len(ancestors.nodes))
    if now + 1 not in forks:
        return ancestors.answer([subject.say("all_merged")], forks, None, "joins")
    says = subject.say(
        "next_joins", other=ancestors.name(ancestors.other(now + 1)), height=ancestors.height(now + 1)
    )
    return ancestors.answer([says], forks, now + 1, "joins")
