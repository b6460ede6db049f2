"""A point's cluster now, and the height at which that next merges."""

from clustering.algorithms.hierarchy.explain import Lineage
from clustering.tabs.answers import Answer
from clustering.tabs.point.subject import Subject


def explain_merging(subject: Subject) -> Answer:
    line = Lineage(subject)
    now, forks = line.now, range(1, len(line.nodes))
    if now + 1 not in forks:
        return line.answer([subject.say("all_merged")], forks, None, "joins")
    says = subject.say("next_joins", other=line.name(line.other(now + 1)), height=line.height(now + 1))
    return line.answer([says], forks, now + 1, "joins")
