"""Corrections of p-values for the number of claims."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray


class Correction(NamedTuple):
    """`adjust` takes p-values in ascending order."""

    adjust: Callable[[NDArray[Any]], NDArray[Any]]
    wording: str


def _holm(p: NDArray[Any]) -> NDArray[Any]:
    return np.maximum.accumulate(p * np.arange(len(p), 0, -1))


def _benjamini_hochberg(p: NDArray[Any]) -> NDArray[Any]:
    return np.minimum.accumulate((p * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]


CORRECTIONS = {
    "holm": Correction(_holm, "after Holm's correction"),
    "fdr": Correction(_benjamini_hochberg, "after Benjamini and Hochberg's correction"),
    "none": Correction(np.asarray, "with no correction"),
}


def adjusted(p_values: Sequence[float | None], correction: str = "holm") -> list[float | None]:
    """The adjusted p-values, in the same order. An untestable claim costs the others nothing.

    >>> adjusted([0.01, None, 0.04, 0.03])
    [0.03, None, 0.06, 0.06]
    """
    ranked = sorted((p, k) for k, p in enumerate(p_values) if p is not None)
    found = np.minimum(CORRECTIONS[correction].adjust(np.array([p for p, _ in ranked])), 1)
    place = dict(zip((k for _, k in ranked), found.tolist(), strict=True))
    return [place.get(k) for k in range(len(p_values))]
