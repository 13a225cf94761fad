"""Statements as three bit masks, the form in which the searches handle them."""

from collections.abc import Iterator
from itertools import combinations
from typing import TypeAlias

Triple: TypeAlias = tuple[int, int, int]  # x ⊥ y | z


def members(mask: int) -> Iterator[int]:
    """The numbers of the variables in a set."""
    return (bit.bit_length() - 1 for bit in singletons(mask))


def singletons(mask: int) -> Iterator[int]:
    """The subsets of one variable."""
    while mask:
        yield (lowest := mask & -mask)
        mask ^= lowest


def swapped(triple: Triple) -> Triple:
    return triple[1], triple[0], triple[2]


def dominates(strong: Triple, weak: Triple) -> bool:
    """Does `weak` follow from `strong` by symmetry, decomposition and weak union alone?"""
    a, b, c = strong
    x, y, z = weak
    if c & ~z or z & ~(a | b | c):
        return False
    return not (x & ~a or y & ~b) or not (x & ~b or y & ~a)


def restricted(triples: list[Triple], kept: int) -> list[Triple]:
    """What the statements still say when every variable outside `kept` is a constant."""
    cut = ((x & kept, y & kept, z & kept) for x, y, z in triples if x & kept and y & kept)
    return list(dict.fromkeys(cut))


def elementary_parts(triple: Triple) -> Iterator[Triple]:
    """Statements about two single variables that together say the same, by the chain rule."""
    x, y, z = triple
    for u in singletons(x):
        for v in singletons(y):
            yield u, v, z | x & (u - 1) | y & (v - 1)


def every_elementary(size: int) -> list[Triple]:
    """Each statement about two single variables, once."""
    pairs = combinations(singletons(2**size - 1), 2)
    return [(u, v, z) for u, v in pairs for z in range(2**size) if not z & (u | v)]
