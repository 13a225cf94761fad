"""From rows of states to a table that holds the total weight of each assignment."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from indep.core import words
from indep.core.arguments import resolve
from indep.core.graph import Node
from indep.errors import IndepError
from indep.models.rounding import rounding_of
from indep.models.variables import (
    Array,
    State,
    States,
    StatesLike,
    checked_states,
    numbers,
    refuse_large,
    state_index,
)

if TYPE_CHECKING:
    import pandas as pd

Variables = Iterable[Node] | StatesLike
Tally = tuple[States, Array, float]  # with the rounding of the weights


def tally_rows(variables: Variables, rows: Iterable[Any], weights: ArrayLike | None) -> Tally:
    names: list[Node] = [variables] if isinstance(variables, str) else list(variables)
    if hasattr(rows, "columns"):
        raise IndepError("for a DataFrame there is Factor.from_frame")
    table = [_row(row, names) for row in rows]
    weighted = weights is None and bool(table) and len(table[0]) == len(names) + 1
    for number, row in enumerate(table, 1):
        if len(row) != len(names) + weighted:
            raise IndepError(f"row {number} has {len(row)} values, not {len(names) + weighted}")
    columns = list(zip(*table, strict=True))
    if weighted:
        weights = columns.pop()
    return _tally(variables if isinstance(variables, Mapping) else names, columns, weights)


def tally_frame(frame: "pd.DataFrame", weights: Node | None) -> Tally:
    weighing = [] if weights is None else resolve([weights], list(frame), "column")
    columns = [(name, column) for name, column in frame.items() if name not in weighing]
    for name, column in columns:
        if column.isna().any():
            raise IndepError(f"the column {words.name(name)} has a missing value")
        if column.dtype.kind == "f" and (column % 1).any():
            raise IndepError(
                f"the column {words.name(name)} holds fractions, not states; "
                "if they are the probabilities of the rows, name it as the weights"
            )
    mass = frame[weighing[0]].tolist() if weighing else None
    return _tally([name for name, _ in columns], [column.tolist() for _, column in columns], mass)


def _tally(
    variables: Variables, columns: Sequence[Sequence[State]], weights: ArrayLike | None
) -> Tally:
    names = list(variables)
    if len(set(names)) < len(names):
        raise IndepError(f"a variable is named twice among {words.names(names, 12)}")
    if not columns or not columns[0]:
        raise IndepError("a joint table needs at least one variable and one row")
    count = len(columns[0])
    mass = np.ones(count) if weights is None else numbers(weights, "weights")
    if mass.shape != (count,):
        raise IndepError(f"there are {count:,} rows, and each needs one weight")
    for bad in np.flatnonzero(~((mass >= 0) & (mass < inf)))[:1]:
        fault = "is missing" if np.isnan(mass[bad]) else "must be finite and not negative"
        raise IndepError(f"the weight of row {bad + 1:,} {fault}")
    if not isinstance(variables, Mapping):
        variables = dict(zip(names, map(_sorted_states, columns), strict=True))
    states = checked_states(variables)
    shape = tuple(map(len, states.values()))
    refuse_large(shape, "the joint distribution")
    values = np.zeros(shape)
    cells = (_indices(states, name, column) for name, column in zip(names, columns, strict=True))
    np.add.at(values, tuple(cells), mass)
    return states, values, rounding_of(weights, mass)


def _row(row: Any, names: list[Node]) -> tuple[Any, ...]:
    if isinstance(row, Mapping):
        if row.keys() != set(names):
            raise IndepError(f"the row {row!r} must have just the keys {words.names(names, 12)}")
        row = [row[name] for name in names]
    cells = tuple(row) if isinstance(row, Iterable) and not isinstance(row, str) else (row,)
    if not all(isinstance(cell, Hashable) for cell in cells):
        raise IndepError(f"the row {row!r} holds a state that is not hashable")
    return cells


def _sorted_states(column: Sequence[State]) -> list[State]:
    distinct: list[Any] = list(dict.fromkeys(column))
    if any(state is None or state != state for state in distinct):
        raise IndepError("a row has a missing value")
    distinct = [state.item() if isinstance(state, np.generic) else state for state in distinct]
    try:
        return sorted(distinct)
    except TypeError:
        return distinct


def _indices(states: States, variable: Node, column: Sequence[State]) -> list[int]:
    index = {state: k for k, state in enumerate(states[variable])}
    for state in dict.fromkeys(column):
        if state not in index:  # it may still be named by its text
            index[state] = state_index(states, variable, state)
    return [index[state] for state in column]
