"""The kinds of question that the player can ask. `player/teaching/guesses.js` takes the answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from clustering.arrays import Floats, Integers
from clustering.locales import Sentence, Words
from clustering.timeline.layers import Layer


@dataclass(frozen=True)
class Place:
    """The answer is a click within `tolerance` of `xy`."""

    xy: tuple[float, float]
    tolerance: float
    start: tuple[float, float]  # where the keyboard's cursor begins
    kind: str = "place"


@dataclass(frozen=True)
class YesOrNo:
    yes: bool
    kind: str = "yes_or_no"


@dataclass(frozen=True)
class Pair:
    """The answer is two of some groups of points."""

    group_of: Integers  # for each point
    names: Sequence[Words]  # for each group
    apart: Floats  # a square matrix, to tell the student how their own pair measures
    right: Sequence[Sequence[int]]  # more than one pair if they tie
    kind: str = "pair"


@dataclass(frozen=True)
class Puzzle:
    frame: int  # the one that shows the answer. The player stops just before it.
    asks: Sequence[Sentence]
    answer: Place | YesOrNo | Pair
    why: Sequence[Sentence]
    pointers: Sequence[Layer] = ()  # over the plot while it is asked
