"""Exact sampling: each variable in turn, for all rows at once, given those drawn before it.

A Bayesian network lists such conditionals. For any other product of tables, elimination finds
them: each bucket's product is its variable's conditional, given the variables that go later.
"""

from collections.abc import Sequence
from math import inf
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from indep.core.progress import track
from indep.errors import IndepError, TooLargeError
from indep.models.elimination import Scope, Table, eliminate, log_product, log_sum, logarithm
from indep.models.planning import plan
from indep.models.variables import MAX_CELLS, Array, State, States

if TYPE_CHECKING:
    import pandas as pd

Codes: TypeAlias = NDArray[np.signedinteger[Any]]

MAX_SAMPLE_BYTES = 2**30
SLOTS = 256  # one random byte picks a slot


def conditionals(tables: list[Table], sizes: Sequence[int]) -> list[Table] | None:
    """The product as tables in the order of drawing, each proportional to P(last | the others).

    None if the product is zero everywhere.
    """
    order = plan([scope for scope, _ in tables], sizes, ())
    try:
        order.refuse_large("exact sampling", MAX_CELLS)  # every table is kept
    except TooLargeError as error:
        raise TooLargeError(f"{error}. Gibbs sampling fits, with correlated rows") from None
    found: list[Table] = []

    def keep_product(bucket: list[Table], scope: Scope, variable: int | None) -> Table:
        if variable is None:
            return scope, log_product(bucket, scope)
        product = log_product(bucket, (variable, *scope))
        found.append(((*scope, variable), np.moveaxis(product, 0, -1)))
        return scope, log_sum(product)

    logs = [(scope, logarithm(values)) for scope, values in tables]
    return found[::-1] if eliminate(logs, order, (), keep_product) > -inf else None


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


def _are_integers(states: tuple[State, ...]) -> bool:
    return all(
        isinstance(s, int | np.integer) and type(s) is not bool and abs(int(s)) < 2**63
        for s in states
    )


def refuse_long(n: int, states: States) -> None:
    refuse_bytes(n, sum(9 if _are_integers(own) else 2 for own in states.values()))


def refuse_bytes(n: int, row_bytes: int) -> None:
    row_bytes += 32  # the work on one column
    if n * row_bytes > MAX_SAMPLE_BYTES:
        raise TooLargeError(
            f"{n:,} rows would take more than the limit of {MAX_SAMPLE_BYTES // 2**20:,} MiB; "
            f"draw at most {MAX_SAMPLE_BYTES // row_bytes:,} at a time, with different seeds"
        )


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
