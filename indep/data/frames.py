"""A pandas or Polars frame, a pyarrow table or a mapping of columns, read a column at a time."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from indep.core import words
from indep.core.graph import Node
from indep.data.columns import Array
from indep.data.values import finite, interpret, is_text
from indep.errors import IndepError


class Frame:
    """The columns' `names`, the `row_labels` if pandas has any, and, once read, the `length`."""

    def __init__(self, data: Any):
        if hasattr(type(data), "collect_schema") and hasattr(type(data), "collect"):  # lazy Polars
            data = data.collect()
        self._data = data
        self.length = 0
        self.row_labels = data.index if isinstance(data, pd.DataFrame) else None
        self._decimal = data.attrs.get("decimal") if isinstance(data, pd.DataFrame) else None
        if isinstance(data, Mapping):
            self.names: list[Node] = list(data)
            indexes = [cells.index for cells in data.values() if isinstance(cells, pd.Series)]
            if not all(index.equals(indexes[0]) for index in indexes):
                raise IndepError("these Series have different indexes; align them in a DataFrame")
        elif hasattr(data, "columns"):
            arrow = hasattr(type(data), "column_names")
            self.names = list(data.column_names if arrow else data.columns)
        else:
            is_path = isinstance(data, str) or hasattr(data, "__fspath__")
            raise IndepError(
                f"data are a frame or a mapping of columns, not a {type(data).__name__}"
                + ("; read a file with indep.read_data" if is_path else "")
            )

    def cells(self, name: Node) -> "pd.Series[Any]":
        """A column as it is."""
        cells = self._data[name]
        if not isinstance(cells, pd.Series):
            cells = _as_series(name, cells)
        elif cells.name != name:
            cells = pd.Series(cells, name=name)
        if self.length not in (0, len(cells)):
            raise IndepError(
                f"column {name!r} has {words.count(len(cells), 'row')}, "
                f"but the columns before it have {self.length:,}"
            )
        if not len(cells):
            raise IndepError("the data have no rows")
        self.length = len(cells)
        return cells

    def values(self, name: Node) -> "pd.Series[Any]":
        """A column with its text read as numbers, dates or categories."""
        cells = self.cells(name)
        return interpret(cells, self._decimal) if is_text(cells) else cells

    def numbers(self, name: Node) -> Array:
        """A column that has to hold numbers, with NaN where they are missing."""
        cells = self.cells(name)
        if cells.dtype.kind not in "biufmM":
            cells = interpret(cells, self._decimal, numeric=True)
        return finite(cells)


def _as_series(name: Node, cells: Any) -> "pd.Series[Any]":
    if isinstance(cells, str | Mapping | set) or not isinstance(cells, Iterable):
        raise IndepError(f"column {name!r} must be a sequence of values, not {cells!r:.60}")
    if isinstance(cells, pd.Categorical):
        return pd.Series(cells, name=name)
    foreign: Any = cells
    if hasattr(getattr(foreign, "type", None), "index_type"):  # a pyarrow dictionary
        return pd.Series(foreign.to_pandas(), name=name)
    dtype = getattr(foreign, "dtype", "")
    declared = str(dtype).lower().startswith(("categor", "enum"))  # Polars
    foreign = foreign.to_numpy() if hasattr(foreign, "to_numpy") else foreign
    if getattr(foreign, "ndim", 1) != 1:
        raise IndepError(f"column {name!r} must have one value in each row")
    return pd.Series(foreign, name=name, dtype="category" if declared else None)
