"""Samples as DataFrames. pandas is loaded only when one is made."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from indep import limits
from indep.errors import IndepError
from indep.models.forward import Codes
from indep.models.variables import State, States

if TYPE_CHECKING:
    import pandas as pd


def _are_integers(states: tuple[State, ...]) -> bool:
    return all(
        isinstance(s, int | np.integer) and type(s) is not bool and abs(int(s)) < 2**63
        for s in states
    )


def refuse_long(n: int, states: States) -> None:
    refuse_bytes(n, sum(9 if _are_integers(own) else 2 for own in states.values()))


def refuse_bytes(n: int, row_bytes: int) -> None:
    row_bytes += 32  # the work on one column
    fitting = limits.SAMPLE_BYTES.most // row_bytes
    advice = f"draw at most {fitting:,} rows at a time, with different seeds"
    limits.SAMPLE_BYTES.check(n * row_bytes, advice)


def to_frame(states: States, codes: list[Codes], n: int) -> "pd.DataFrame":
    import pandas as pd

    if all(map(_are_integers, states.values())):  # as one block, which is quick however wide
        block = np.empty((len(states), n), np.int64)
        for row, own, column in zip(block, states.values(), codes, strict=True):
            np.array(own, np.int64).take(column, out=row, mode="clip")
        return pd.DataFrame(block.T, columns=labels(list(states)), copy=False)
    categories = {own: labels(own) for own in set(states.values())}
    if any(index.hasnans for index in categories.values()):
        raise IndepError("a state that is None or NaN would be a missing value; give it a name")
    kinds = {own: pd.CategoricalDtype(index) for own, index in categories.items()}
    columns = (
        np.array(own, np.int64).take(column)
        if _are_integers(own)
        else pd.Categorical.from_codes(column, dtype=kinds[own], validate=False)
        for own, column in zip(states.values(), codes, strict=True)
    )
    return pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(labels(list(states)), axis=1)


def labels(names: Sequence[Any]) -> "pd.Index[Any]":
    """An index in which a tuple is one name."""
    import pandas as pd

    index: pd.Index[Any] = pd.Index(list(names), tupleize_cols=False)
    return index
