"""Pictures and swatches that follow the step, in place of the plot. `figures.js` shows them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from clustering.arrays import Floats
from clustering.locales import Sentence

PLACE_UNITS = 10_000  # places travel as whole numbers, this many to a picture's side


class Picture:
    """A PNG that is drawn only when the player asks for it: a run has too many to send them all."""

    def __init__(self, draw: Callable[[], bytes], is_sent: bool = False) -> None:
        self.id = uuid4().hex
        self.draw = draw
        self.is_sent = is_sent  # with the scene, which saves the asking
        PICTURES[self.id] = self

    def describe(self) -> dict[str, Any]:
        return {"id": self.id, "png": np.frombuffer(self.draw(), np.uint8) if self.is_sent else None}


# By their random ids, for as long as someone's scene holds them.
PICTURES: WeakValueDictionary[str, Picture] = WeakValueDictionary()


@dataclass(frozen=True)
class Shot:
    """What a figure shows at one frame."""

    note: Sentence | None = None
    picture: Picture | None = None
    swatches: NDArray[np.uint8] | None = None  # rows of red, green and blue
    places: Floats | None = None  # of the swatches on the picture, 0 to 1 from its top left; or else a grid

    def describe(self) -> dict[str, Any]:
        places = self.places
        return {
            "note": self.note,
            "picture": self.picture and self.picture.describe(),
            "swatches": self.swatches,
            "places": None if places is None else (places.clip(0, 1) * PLACE_UNITS).astype(np.uint16),
        }


@dataclass(frozen=True)
class Figure:
    title: Sentence
    shots: Sequence[Shot]  # one for each frame; the last stays to the end
    size: tuple[int, int] | None = None  # its pictures' width and height
    is_main: bool = False

    def describe(self) -> dict[str, Any]:
        return vars(self) | {"shots": [shot.describe() for shot in self.shots], "placeUnits": PLACE_UNITS}
