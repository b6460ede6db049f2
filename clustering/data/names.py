"""Names for columns and files."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath


def unique_names(names: Sequence[str], taken: Iterable[str] = ()) -> list[str]:
    """The names in order. One that is taken or repeated gets a suffix: x, x_2, x_3."""
    used, wanted = set(taken), set(names)
    unique = []
    for name in names:
        free, copy = name, 1
        while free in used or (copy > 1 and free in wanted):
            copy += 1
            free = f"{name}_{copy}"
        used.add(free)
        unique.append(free)
    return unique


def file_stem(name: str) -> str:
    """A file's name without its ending, and with nothing that a file system or a header would mind."""
    return re.sub(r"[^\w-]+", "_", PurePath(name).stem)[:80]
