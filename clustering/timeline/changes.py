"""Changes to the points' codes, and how those of several frames become one."""

from collections.abc import Sequence

import numpy as np

from clustering.arrays import Integers
from clustering.timeline.layers import compact, joined

Change = tuple[Integers | None, Integers]  # rows, or None for all of them; and their new codes


def combine(changes: Sequence[Change], codes: Integers) -> Change:
    """Make these changes to `codes`, and return the smallest single change that does the same."""
    listed = [rows for rows, _ in changes if rows is not None]
    if len(listed) < len(changes) or sum(map(len, listed)) > len(codes):
        touched = np.arange(len(codes))
    else:
        touched = np.sort(joined(listed))
        touched = touched[np.diff(touched, prepend=-1) > 0]
    before = codes[touched]
    for rows, new_codes in changes:
        codes[slice(None) if rows is None else rows] = new_codes
    changed = touched[codes[touched] != before]
    if len(changed) > len(codes) // 3:  # a row takes twice the bytes of a code
        return None, compact(codes.copy())
    return compact(changed), compact(codes[changed])
