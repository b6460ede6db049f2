"""What a tab beside the plot is asked, and the blocks that it answers with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from clustering.arrays import Floats, Integers
from clustering.data.cloud import Cloud
from clustering.job import Job
from clustering.locales import Words
from clustering.timeline.colors import point_colors
from clustering.timeline.layers import Layer
from clustering.timeline.panels import Chart, Table
from clustering.timeline.scene import Scene

TILE_POINTS = 1200


@dataclass(frozen=True)
class Question[Result = Any, Fact = Any]:
    job: Job
    scene: Scene[Result, Fact]  # of a run that has a result
    colors: Integers  # a palette index for each of its clusters
    step: int = 0  # the frame on screen
    points: tuple[int, ...] = ()  # the last two that were clicked, the latest last
    other: Question | None = None  # the run beside it, on the compare page


@dataclass(frozen=True)
class Action:
    """What a click does: apply settings, spelt as in a link, and perhaps play the run."""

    settings: Mapping[str, str]
    plays: bool = False


@dataclass(frozen=True)
class Note:
    says: Sequence[Words]
    button: tuple[Words, Action] | None = None


@dataclass(frozen=True)
class Pick:
    """A place on a chart to click. Without a `y`, any height will do."""

    x: float
    y: float | None
    label: Words
    action: Action


@dataclass(frozen=True)
class Figure:
    chart: Chart
    picks: Sequence[Pick] = ()
    layers: Sequence[Layer] = ()
    height: float = 10  # in lines of text


@dataclass(frozen=True)
class Tile:
    colors: Integers  # from `tile_colors`
    caption: Words
    action: Action
    is_current: bool = False


@dataclass(frozen=True)
class Gallery:
    xy: Floats  # from `tile_points`
    tiles: Sequence[Tile]


Block = Note | Table | Figure | Gallery


@dataclass(frozen=True)
class Answer:
    """Long work yields several, each replacing the last. It is dropped when the settings change."""

    blocks: Sequence[Block]
    progress: float | None = None  # from 0 to 1, while there is more to come
    layers: Sequence[Layer] = ()  # over the plot


@dataclass(frozen=True)
class Tab:
    """Its title is the text `tab_NAME` of `locales/player.toml`."""

    name: str
    answer: Callable[[Question], Iterator[Answer]]
    topics: tuple[str, ...]  # whose texts it uses
    # About the most bytes that answering takes at once. By default, enough to run again with a larger k.
    memory: Callable[[Job], int] = lambda job: 2 * job.memory


def tile_points(cloud: Cloud) -> Floats:
    return cloud.xy[_tile_rows(len(cloud))]


def tile_colors(labels: Integers, colors: Integers) -> Integers:
    """A palette index + 1 for each of the `tile_points`, and 0 for noise."""
    return (point_colors(labels[_tile_rows(len(labels))], colors) + 1).astype(np.uint8)


def _tile_rows(count: int) -> Integers:
    return np.sort(np.random.default_rng(0).choice(count, min(count, TILE_POINTS), replace=False))
