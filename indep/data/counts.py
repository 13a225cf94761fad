"""Tables of counts: a row for each combination of categories, and how often it occurred."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd

from indep.core.graph import Node
from indep.data.columns import Array, Column, categories, joint_codes, numbers_or_codes
from indep.data.frames import Frame
from indep.data.values import cell_name, finite, is_categorical
from indep.errors import IndepError

COUNT_NAMES = ("count", "counts", "count(*)", "count_star()", "freq", "frequency", "n")


def read_counts(frame: Frame, name: Node) -> Array:
    values = frame.numbers(name)
    if not (good := _are_counts(values)).all():
        row = int(good.argmin())
        raise IndepError(
            f"{cell_name(frame.cells(name), row)}: a count is a whole number from 0 up, not "
            f"{values[row]:g}; the weights of a survey go to sampling_weights"
        )
    return values


def find_counts(frame: Frame, used: Collection[Node], variables: Sequence[Column]) -> Node | None:
    """The column of counts, among those not `used`, or None if each row is one observation.

    Counts that are taken for rows, or the reverse, give a wrong verdict. So a doubt is an error.
    """
    spare = [name for name in frame.names if name not in used]
    named = [name for name in spare if str(name).strip().lower() in COUNT_NAMES]
    if not variables or not spare or not (named or _is_balanced(variables[0])):
        return None
    columns = {name: column for name in frame.names if (column := _read(frame, name))}
    numeric = {
        name: values for name in spare if (values := _numbers(columns.get(name))) is not None
    }
    candidates = [name for name in named if name in numeric] or [
        name for name, values in numeric.items() if _may_be_counts(values, columns[name])
    ]
    if not candidates:
        return None
    best = max(candidates, key=lambda name: _are_counts(numeric[name]).all())
    counts = numeric[best]
    aside = {name for name, values in numeric.items() if _adds_nothing(values, counts)} | {best}
    others = [column for name, column in columns.items() if name not in aside]
    repeating = [column for column in others if _repeats(column)]
    keys = [column for column in repeating if column.labels is not None]
    grouped = bool(keys) and _combinations(keys) == frame.length

    if best not in named:
        # Only the whole grid of combinations, each once, hints at counts under another name.
        grid = np.prod([float(_combinations([key])) for key in keys])
        doubtful = grouped and grid == frame.length and all(v.labels is not None for v in variables)
    elif grouped and len(keys) == len(others) and _are_counts(counts).all():
        return best
    else:
        one_each = bool(repeating) and _combinations(repeating) == frame.length
        only_categories = all(column.labels is not None for column in others)
        doubtful = one_each or (only_categories and np.ptp(counts) > 0)
    if doubtful:
        raise IndepError(
            f"this may be a table of counts. If {best!r} says how often each row occurred, pass "
            f"counts={best!r} (--counts); if each row is one observation, counts=False "
            "(--no-counts)"
        )
    return None


def _are_counts(values: Array) -> Array:
    return (values >= 0) & (values == np.floor(values)) & (values < 2**53)  # type: ignore[no-any-return]


def _may_be_counts(values: Array, column: Column) -> bool:
    return bool(_are_counts(values).all()) and not _is_index(values) and not _is_balanced(column)


def _is_index(values: Array) -> bool:
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def _is_balanced(column: Column) -> bool:
    """Whether all its categories have the same number of rows, as in a grid of combinations."""
    if column.labels is None:
        return False
    sizes = np.bincount(column.values)
    return bool(sizes.max() > 1 and np.ptp(sizes[sizes > 0]) == 0)


def _adds_nothing(values: Array, counts: Array) -> bool:
    """Whether a column is a saved index, or the counts again as rounded shares or percentages."""
    if _is_index(values):
        return True
    total = np.nansum(counts)
    return any(
        total and np.allclose(values, whole * counts / total, rtol=0, atol=whole * 0.0051)
        for whole in (1, 100, total)
    )


def _read(frame: Frame, name: Node) -> Column | None:
    """A column that no claim needs may hold anything."""
    try:
        cells = frame.values(name)
        return (
            categories(name, cells)
            if is_categorical(cells)
            else numbers_or_codes(name, finite(cells))
        )
    except IndepError:
        return None


def _numbers(column: Column | None) -> Array | None:
    if column is None or column.labels is None:
        return None if column is None else column.values
    if column.labels.dtype.kind not in "iuf" or column.labels.empty:
        return None
    values = column.labels.to_numpy(float)[column.values]
    return values if column.present is None else np.where(column.present, values, np.nan)


def _repeats(column: Column) -> bool:
    """Whether it could be a key: a label recurs, or numbers occur twice each on average."""
    most = len(column.values) / 2 if column.labels is None else len(column.values) - 1
    return _combinations([column]) <= most


def _combinations(columns: Sequence[Column]) -> int:
    """How many occur. A missing value is one more category."""
    coded = []
    for column in columns:
        values = (
            column.values
            if column.present is None
            else np.where(column.present, column.values, -np.inf)
        )
        codes, found = pd.factorize(values)
        coded.append(Column(None, codes, pd.RangeIndex(len(found))))
    return len(pd.unique(joint_codes(coded, len(coded[0].values))[0]))
