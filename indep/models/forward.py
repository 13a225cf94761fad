"""Forward sampling: each variable in turn, for all rows at once, given those drawn before it."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from indep.core.progress import track
from indep.models.elimination import Table
from indep.models.variables import Array

Codes: TypeAlias = NDArray[np.signedinteger[Any]]

SLOTS = 256  # one random byte picks a slot


def draw_rows(steps: list[Table], n: int, random: np.random.Generator) -> dict[int, Codes]:
    """For each variable, the index of its state in each row."""
    codes: dict[int, Codes] = {}
    for (*parents, variable), values in track(steps, "variables", len(steps)):
        weights = values.reshape(-1, values.shape[-1])
        case = np.zeros(n, np.min_scalar_type(-len(weights) * SLOTS - 1))
        for parent, size in zip(parents, values.shape, strict=False):
            case *= size
            case += codes[parent]
        if len(weights) * SLOTS <= 2 * n:
            codes[variable] = _draw_by_slot(_thresholds(weights), case, random)
        elif len(weights) <= n:
            codes[variable] = _count_below(_thresholds(weights), case, random.random(n))
        else:
            codes[variable] = draw(weights[case], random)
    return codes


def draw(weights: Array, random: np.random.Generator) -> Codes:
    """One state for each row of weights."""
    return _count_below(_thresholds(weights), np.arange(len(weights)), random.random(len(weights)))


def _thresholds(weights: Array) -> Array:
    """For each state but the last, its cumulative probability in each case."""
    running = weights.T.cumsum(axis=0)
    total = running[-1]
    # A case of weight 0 never comes up.
    return np.asarray(running[:-1] / np.where(total > 0, total, 1))


def _count_below(thresholds: Array, case: Codes, uniform: Array) -> Codes:
    """How many of its case's thresholds each number has reached, by bisection."""
    count, cases = thresholds.shape
    flat, case = thresholds.ravel(), case.astype(np.intp)
    states = np.zeros(len(uniform), np.intp)
    while count:
        half = (count + 1) // 2
        states += half * (flat.take((states + (half - 1)) * cases + case) <= uniform)
        count //= 2
    return states.astype(np.min_scalar_type(-len(thresholds) - 2))


def _draw_by_slot(thresholds: Array, case: Codes, random: np.random.Generator) -> Codes:
    """Cut [0, 1) into slots, and look the state up from one random byte.

    Only a draw whose slot has a threshold inside it needs the rest of its random number, so the
    result is as exact as comparing floats, at a fraction of the cost.
    """
    cases, n = thresholds.shape[1], len(case)
    scaled = thresholds.T * SLOTS
    whole = scaled.astype(np.intp)
    widths = np.diff(whole, prepend=0, append=SLOTS)
    states = np.arange(len(thresholds) + 1, dtype=np.min_scalar_type(-len(thresholds) - 2))
    lookup = np.tile(states, cases).repeat(widths.ravel())
    lookup[(whole + SLOTS * np.arange(cases)[:, None])[whole != scaled]] = -1
    slot = random.integers(2**64, size=-(-n // 8), dtype=np.uint64).view(np.uint8)[:n]
    drawn = lookup.take(case * SLOTS + slot)
    split = np.flatnonzero(drawn < 0)
    position = np.minimum(slot[split] + random.random(len(split)), np.nextafter(SLOTS, 0))
    drawn[split] = _count_below(scaled.T, case[split], position)
    return drawn
