"""The colours and the zoom of a picture, as scenes and links spell them."""

import re
import reprlib
from itertools import groupby
from string import ascii_lowercase

import numpy as np

from clustering.arrays import Integers
from clustering.checks import LARGEST_VALUE
from clustering.errors import InputError
from clustering.parameters import Parameter
from clustering.timeline.colors import COLOR_COUNT

Zoom = tuple[float, float, float, float]  # left, right, bottom and top, in the data's units
_LETTERS = ascii_lowercase[:COLOR_COUNT]


class _Colors(Parameter):
    def parse(self, text: str) -> str:
        if not re.fullmatch(f"[{_LETTERS}0-9]*", text):
            raise InputError("settings.colors", name=self.name, last=_LETTERS[-1], value=reprlib.repr(text))
        return text


class _Zoom(Parameter):
    def parse(self, text: str) -> Zoom:
        try:
            left, right, bottom, top = map(float, text.split(","))
            if (
                -LARGEST_VALUE <= left < right <= LARGEST_VALUE
                and -LARGEST_VALUE <= bottom < top <= LARGEST_VALUE
            ):
                return left, right, bottom, top
        except ValueError:
            pass
        raise InputError("settings.zoom", name=self.name, value=reprlib.repr(text))


COLORS, ZOOM = _Colors("colors", default=""), _Zoom("zoom")


def spell_colors(colors: Integers) -> str:
    """Cluster by cluster: a letter for a colour, or the number of clusters in a row that have their default.

    So [2, 1, 0, 3, 4] is "c1a2", and the defaults alone are "". `match_colors` changes only the largest
    clusters' colours, which keeps the text short however many clusters there are.
    """
    is_default = colors == np.arange(len(colors)) % COLOR_COUNT
    if is_default.all():
        return ""
    stretches = groupby(np.where(is_default, -1, colors).tolist())
    return "".join(
        str(len(list(same))) if color < 0 else _LETTERS[color] * len(list(same)) for color, same in stretches
    )


def read_colors(text: str, cluster_count: int) -> Integers:
    """The colours that `spell_colors` spelt; or the defaults, if that was for another number of clusters."""
    colors = np.arange(cluster_count) % COLOR_COUNT
    changed, cluster = {}, 0
    for letter, count in re.findall(r"(\D)|(\d{1,9})", text):
        if letter:
            changed[cluster] = _LETTERS.index(letter)
        cluster += int(count or 1)
    if cluster == cluster_count:
        colors[list(changed)] = list(changed.values())
    return colors
