"""How DIANA looks: the widest cluster, its splinter group growing, and the tree from the top."""

from collections.abc import Sequence

import numpy as np

from clustering.algorithms.diana.algorithm import Chosen, DianaStep, Splintered, Split
from clustering.algorithms.hierarchy.branches import Branches, Level
from clustering.algorithms.hierarchy.dendrogram import Dendrogram, show_length
from clustering.algorithms.hierarchy.merges import Hierarchy
from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.locales import Sentence
from clustering.steps import NO_CLUSTER
from clustering.timeline.layers import Layer
from clustering.timeline.scene import Scene
from clustering.timeline.timeline import Look, Timeline, point_codes

LOOKS = [Look(), Look("diana.splinter", "diamond", scale=1.25, on_top=True)]
PLAIN, SPLINTER = range(2)
START_LINE, LOOP_LINE, CHOOSE_LINE, FOUND_LINE, MOVE_LINE, SPLIT_LINE, CUT_LINE = range(7)
MOST_SPOKES = 20  # to each side
SAMPLE_SPOKES = 8  # stand for a side with more points than that


def diana_scene(
    steps: Sequence[DianaStep], result: Hierarchy, branches: Branches, cloud: Cloud
) -> Scene[Hierarchy, Level]:
    view = _DianaView(result, branches, cloud, _remainders(steps, branches))
    for step in steps:
        match step:
            case Chosen():
                view.choose(step)
            case Splintered():
                view.move(step)
            case Split():
                view.split(step)
    return view.tree.finish(CUT_LINE)


def _remainders(steps: Sequence[DianaStep], branches: Branches) -> Integers:
    """For each row of the linkage matrix, the child that the splinter group left behind."""
    leavers = np.zeros(branches.count, np.intp)  # by split: one of the points that left
    for step in steps:
        if isinstance(step, Split):
            leavers[step.labels] = step.rows
    left, right = branches.children.T
    remainders: Integers = np.where(branches.starts[leavers[:0:-1]] < branches.starts[right], right, left)
    return remainders


class _DianaView:
    """Turns each step into a frame. The splinter group takes a new colour, and the rest keeps the old one."""

    def __init__(self, result: Hierarchy, branches: Branches, cloud: Cloud, remainders: Integers) -> None:
        self.cloud, self.branches = cloud, branches
        self.timeline = timeline = Timeline[Level](len(cloud), LOOKS)
        self.spokes = timeline.layer(Layer("segments", "stroke thin"))
        self.diameter = timeline.layer(Layer("segments", "thick stroke", glides=True))
        self.length = timeline.layer(Layer("texts", "label below"))
        self.mover = timeline.layer(Layer("spots", "halo"))
        self.tree = Dendrogram(timeline, cloud, branches, result, remainders)
        self.splinters = branches.children.sum(axis=1) - remainders
        self.node = 2 * len(cloud) - 2  # the next to split
        self.rest: Integers = np.empty(0, np.intp)
        self.group: Integers = np.empty(0, np.intp)
        self.stays = np.ones(len(cloud), bool)  # by row: False for the splinter group

        timeline.paint(point_codes(np.full(len(cloud), self.tree.colors[self.node]), PLAIN))
        timeline.fact = self.level = Level(branches, 1)
        timeline.frame(("diana.ready", {"count": len(cloud)}), lines=[START_LINE], chapter=True)

    def choose(self, step: Chosen) -> None:
        self.rest, self.group = step.rows, step.rows[:0]
        self.stays[step.rows] = True
        self.timeline.fact = self.level._replace(sides=(self.rest, self.group))
        ends = self.cloud.xy[list(step.link)]
        self.diameter.show([(*ends.ravel(), NO_CLUSTER)])
        show_length(self.length, self.cloud, ends, step.diameter)
        self.tree.highlight(self.node, self.tree.colors[self.node])
        first, second = map(self.cloud.number, step.link)
        values = {
            "name": self.branches.name(self.node, self.cloud),
            "diameter": step.diameter,
            "first": first,
            "second": second,
        }
        self.timeline.frame(("diana.chosen", values), lines=[CHOOSE_LINE], chapter=True)

    def move(self, step: Splintered) -> None:
        point, color = int(step.rows[-1]), self.tree.colors[self.splinters[self.node - len(self.cloud)]]
        self.stays[step.rows] = False
        self.rest, self.group = self.rest[self.stays[self.rest]], np.concatenate([self.group, step.rows])
        self.timeline.fact = self.level._replace(sides=(self.rest, self.group))
        self.diameter.hide()
        self.length.hide()
        self.spokes.show(self._spokes(point, self.rest, self.tree.colors[self.node]))
        self.spokes.add(self._spokes(point, self.group[:-1], color))
        self.mover.show([point])
        self.timeline.change(step.rows, point_codes(np.full(len(step.rows), color), SPLINTER))

        values = {"point": self.cloud.number(point), "to_rest": step.to_rest}
        if step.to_splinter is None:
            self.timeline.frame(("diana.founded", values), lines=[FOUND_LINE])
        else:
            values |= {"to_splinter": step.to_splinter, "count": len(step.rows)}
            key = "diana.moved" if len(step.rows) == 1 else "diana.moved_many"
            self.timeline.frame((key, values), lines=[MOVE_LINE])

    def _spokes(self, point: int, others: Integers, color: int) -> Floats:
        """Lines from a point to the others, or to some of many: the distances that its mean is taken over."""
        stride = 1 if len(others) <= MOST_SPOKES else len(others) // SAMPLE_SPOKES + 1
        ends = self.cloud.xy.take(others[::stride], axis=0)
        spokes = np.empty((len(ends), 5))
        spokes[:, :2], spokes[:, 2:4], spokes[:, 4] = self.cloud.xy[point], ends, color
        return spokes

    def split(self, step: Split) -> None:
        count = len(self.cloud)
        if self.level.clusters < len(self.tree.tips):
            self.tree.draw(min(step.clusters, len(self.tree.tips)), "above")
        self.timeline.fact = self.level = Level(self.branches, step.clusters)
        for layer in (self.spokes, self.mover, self.tree.latest):
            layer.hide()
        splinters = self.splinters[count - 1 - step.labels]
        self.timeline.change(step.rows, point_codes(self.tree.colors[splinters], PLAIN))

        values = {"clusters": step.clusters, "diameter": step.diameter}
        if len(self.group):
            key = "diana.split" if len(self.rest) > 1 else "diana.split_one_left"
            sentence: Sentence = (key, values | {"splinter": len(self.group), "rest": len(self.rest)})
            lines = [SPLIT_LINE]
        else:
            sentence = ("diana.split_many", values | {"count": int(step.labels[-1] - step.labels[0]) + 1})
            lines = [CHOOSE_LINE, FOUND_LINE, MOVE_LINE, SPLIT_LINE]
        self.timeline.frame(sentence, lines=lines)
        self.node, self.group = 2 * count - 1 - step.clusters, self.group[:0]
