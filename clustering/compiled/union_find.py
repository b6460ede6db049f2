"""Groups that only ever join. Each member has a parent, and a group goes by the one that is its own."""

from clustering.arrays import Integers
from clustering.compiled.jit import inlined


@inlined
def root_of(parents: Integers | list[int], member: int) -> int:
    """The "find" of union-find, which halves the path as it goes."""
    while parents[member] != member:
        parents[member] = parents[parents[member]]
        member = parents[member]
    return member
