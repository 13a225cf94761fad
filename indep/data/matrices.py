"""A covariance or correlation matrix in the place of data, as programs and papers lay it out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from indep.core.graph import Node
from indep.data.columns import Array
from indep.data.frames import Frame
from indep.data.names import find_columns
from indep.data.values import as_text
from indep.errors import IndepError

_SUMMARY_ROWS = 6  # beside the matrix, such as the means and standard deviations
_ROUNDING = 1e-6


def find_matrix(frame: Frame) -> pd.DataFrame | None:
    """The frame as a matrix, if its rows are named as its columns or it is symmetric."""
    if len(frame.names) < 2 or len(set(frame.names)) < len(frame.names):
        return None
    try:
        first = frame.cells(frame.names[0])
    except IndepError:  # no claim may need this column
        return None
    if len(first) > len(frame.names) + _SUMMARY_ROWS:
        return None
    for row_labels, names in ((first, frame.names[1:]), (frame.row_labels, frame.names)):
        if row_labels is not None and row_labels.dtype.kind not in "biuf":
            place = {as_text(label).casefold(): k for k, label in enumerate(row_labels)}
            rows = {name: place.get(as_text(name).casefold(), -1) for name in names}
            found = {name: row for name, row in rows.items() if row >= 0}
            if len(found) >= max(2, min(len(names), len(first)) - _SUMMARY_ROWS / 2):
                # A triangle without its diagonal has one empty row, which may be left out.
                others = [frame.cells(name) for name in rows if name not in found]
                if len(others) != 1 or others[0].dtype.kind not in "iuf":
                    rows = found
                return _square(frame, list(rows), list(rows.values()))
    names = frame.names[len(frame.names) - len(first) :]  # after any labels of another spelling
    if len(names) != len(first) or len(frame.names) > len(names) + 1 or len(names) < 2:
        return None
    try:
        matrix = _square(frame, names, range(len(names)))
    except IndepError:
        return None
    values = matrix.to_numpy()
    return matrix if (values.diagonal() > 0).all() and _is_symmetric(values).all() else None


def _square(frame: Frame, names: list[Node], rows: Sequence[int]) -> pd.DataFrame:
    """One triangle is enough, and correlations need no diagonal. The row −1 is empty."""
    values = np.column_stack([np.append(frame.numbers(name), np.nan)[list(rows)] for name in names])
    values = np.where(np.isnan(values), values.T, values)
    if np.isnan(values.diagonal()).all() and not (np.abs(values) > 1).any():
        np.fill_diagonal(values, 1)
    return pd.DataFrame(
        values, pd.Index(names, tupleize_cols=False), pd.Index(names, tupleize_cols=False)
    )


def _is_symmetric(values: Array) -> Array:
    scale = np.sqrt(np.abs(values.diagonal()))
    return np.abs(values - values.T) <= _ROUNDING * np.outer(scale, scale)  # type: ignore[no-any-return]


def matching_rows(matrix: pd.DataFrame, wanted: list[Node]) -> Array:
    """A few rows, with a column for each name, whose correlations are those of the matrix."""
    names = find_columns(wanted, list(matrix))
    places = [list(matrix).index(name) for name in names]
    values = matrix.to_numpy()[np.ix_(places, places)]
    for i, j in np.argwhere(np.isnan(values)):
        lacking = (
            f"row named {names[i]!r}, or no variance in it"
            if i == j
            else f"entry for {names[i]!r} and {names[j]!r}"
        )
        raise IndepError(f"the matrix has no {lacking}")
    for (i,) in np.argwhere(values.diagonal() <= 0):
        raise IndepError(f"the matrix gives {names[i]!r} a variance of {values[i, i]:g}")
    for i, j in np.argwhere(~_is_symmetric(values)):
        raise IndepError(
            f"the matrix is not symmetric: it has {values[i, j]:g} and {values[j, i]:g} "
            f"for {names[i]!r} and {names[j]!r}"
        )
    scale = np.sqrt(values.diagonal())
    correlations = values / scale / scale[:, None]
    for i, j in np.argwhere(np.abs(correlations) > 1 + _ROUNDING):
        raise IndepError(
            f"the matrix gives {names[i]!r} and {names[j]!r} "
            f"a correlation of {correlations[i, j]:.3g}"
        )
    variances, directions = np.linalg.eigh(correlations)
    if variances.min(initial=0) < -_ROUNDING:
        raise IndepError(
            f"no data have this matrix: it has the negative eigenvalue {variances[0]:.2g}. Look "
            "for a mistyped entry, too much rounding, or entries computed from different rows"
        )
    root = np.sqrt(np.maximum(variances, 0))[:, None] * directions.T
    return np.vstack([root, -root])
