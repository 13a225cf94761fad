"""The user's table as typed columns. A column is read when a claim first needs it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from indep.core import words
from indep.core.graph import Node
from indep.data.names import find_column, find_columns
from indep.data.options import Options
from indep.data.values import (
    MAX_CODES,
    cell_name,
    finite,
    interpret,
    is_categorical,
    is_text,
    labels,
)
from indep.errors import IndepError

Array: TypeAlias = NDArray[Any]

COUNT_NAMES = ("count", "counts", "count(*)", "count_star()", "freq", "frequency", "n")


@dataclass(frozen=True)
class Column:
    """Codes from 0 to `levels` − 1, or, where `levels` is None, numbers.

    `present` marks the rows that have a value, and is None if all do.
    """

    name: Node
    values: Array
    levels: int | None
    present: Array | None

    def describe(self) -> str:
        return "continuous" if self.levels is None else f"categorical ({self.levels:,})"


@dataclass(frozen=True)
class Sample:
    """The columns of one claim, and which rows are complete in them (None for all)."""

    x: Sequence[Column]
    y: Sequence[Column]
    given: Sequence[Column]
    complete: Array | None
    counts: Array | None
    rows: int

    @property
    def columns(self) -> list[Column]:
        return [*self.x, *self.y, *self.given]

    def kept(self, values: Array) -> Array:
        return values if self.complete is None else values[self.complete]

    def fixed(self, *sides: Sequence[Column]) -> str:
        """Why there is nothing to test, when one of these sides never varies in a stratum."""
        names = " or ".join(words.names((c.name for c in side), 4) for side in sides)
        given = words.names((column.name for column in self.given), 8)
        return f"{names} is a function of {given}" if given else f"{names} never varies"


def joint_codes(columns: Sequence[Column], rows: int) -> tuple[Array, int]:
    """One code for each combination of categories, and a bound on the codes of at most 4·rows."""
    if not columns:
        return np.zeros(rows, np.uint8), 1
    codes, size = columns[0].values, columns[0].levels or 1
    for column in columns[1:]:
        codes, size = crossed(codes, size, column.values, column.levels or 1)
        if size > 4 * rows:
            codes, found = pd.factorize(codes)
            size = len(found) or 1
    return codes, size


def crossed(first: Array, size: int, second: Array, levels: int) -> tuple[Array, int]:
    """Codes for pairs of codes, in the narrowest type, which is also the quickest."""
    size *= levels
    codes = first.astype(np.min_scalar_type(size) if size < 2**32 else np.int64)
    codes *= levels
    return np.add(codes, second, out=codes, casting="unsafe"), size


def names_counts(name: Node) -> bool:
    return str(name).strip().lower() in COUNT_NAMES


class Dataset:
    """A pandas or Polars frame, or a mapping of columns, with a column for each of `variables`."""

    def __init__(self, data: Any, variables: Iterable[Node], options: Options):
        data = data.collect() if type(data).__name__ == "LazyFrame" else data
        if not isinstance(data, Mapping) and not hasattr(data, "columns"):
            hint = "; read a file with indep.read_data" * (
                isinstance(data, str) or hasattr(data, "__fspath__")
            )
            raise IndepError(
                f"data are a frame or a mapping of columns, not a {type(data).__name__}{hint}"
            )
        self._data = data
        if isinstance(data, Mapping):
            self._names = list(data)
            indexes = [cells.index for cells in data.values() if isinstance(cells, pd.Series)]
            if not all(index.equals(indexes[0]) for index in indexes):
                raise IndepError("these Series have different indexes; align them in a DataFrame")
        else:
            self._names = list(
                getattr(data, "column_names" if hasattr(type(data), "column_names") else "columns")
            )
        self._categorical = find_columns(options.categorical, self._names)
        self._continuous = find_columns(options.continuous, self._names)
        self._linear = options.test == "correlation"
        if both := [name for name in self._categorical if name in self._continuous]:
            raise IndepError(f"{both[0]!r} can't be both categorical and continuous")

        owners = self._match(variables)
        self._length: int | None = None
        self.columns = {node: self._column(node, name) for name, node in owners.items()}
        self.count_column = self._find_counts(options.counts, owners)
        self.counts = None if self.count_column is None else self._counts(self.count_column)
        self.rows = (self._length or 0) if self.counts is None else int(self.counts.sum())

    def sample(self, x: Iterable[Node], y: Iterable[Node], given: Iterable[Node]) -> Sample:
        sides = [[self.columns[node] for node in side] for side in (x, y, given)]
        masks = [column.present for side in sides for column in side if column.present is not None]
        if not masks:
            return Sample(sides[0], sides[1], sides[2], None, self.counts, self.rows)
        complete = np.logical_and.reduce(masks)
        counts = None if self.counts is None else self.counts[complete]
        rows = np.count_nonzero(complete) if counts is None else counts.sum()
        return Sample(sides[0], sides[1], sides[2], complete, counts, int(rows))

    def _match(self, variables: Iterable[Node]) -> dict[Node, Node]:
        """Each column that is needed, with the variable that it stands for."""
        nodes = list(dict.fromkeys(variables))
        owners: dict[Node, Node] = {}
        for node, name in zip(nodes, find_columns(nodes, self._names), strict=True):
            if name in owners:
                raise IndepError(f"{owners[name]!r} and {node!r} both name the column {name!r}")
            owners[name] = node
        return owners

    def _cells(self, name: Node) -> "pd.Series[Any]":
        cells = self._data[name]
        if not isinstance(cells, pd.Series):
            if isinstance(cells, str | Mapping | set) or not isinstance(cells, Iterable):
                raise IndepError(f"column {name!r} must be a sequence of values, not {cells!r:.60}")
            declared = str(getattr(cells, "dtype", "")).lower().startswith(("categor", "enum"))
            cells = cells.to_numpy() if hasattr(cells, "to_numpy") else cells
            if getattr(cells, "ndim", 1) != 1:
                raise IndepError(f"column {name!r} must have one value in each row")
            cells = pd.Series(cells, name=name, dtype="category" if declared else None)
        elif cells.name != name:
            cells = pd.Series(cells, name=name)
        if self._length not in (None, len(cells)):
            raise IndepError(
                f"column {name!r} has {words.count(len(cells), 'row')}, "
                f"but the columns before it have {self._length:,}"
            )
        if not len(cells):
            raise IndepError("the data have no rows")
        self._length = len(cells)
        return cells

    def _column(self, node: Node, name: Node) -> Column:
        cells, numeric = self._cells(name), name in self._continuous
        if name in self._categorical:
            return _categories(node, labels(cells))
        if is_text(cells) or (numeric and is_categorical(cells)):
            cells = interpret(cells, numeric=numeric)
        if is_categorical(cells):
            return _categories(node, cells)
        values = finite(cells)
        present = ~np.isnan(values)
        if not (numeric or self._linear) and (coded := _as_codes(values)) is not None:
            return _categories(node, pd.Series(coded))
        return Column(node, values, None, None if present.all() else present)

    def _find_counts(self, asked: Node | None, owners: Mapping[Node, Node]) -> Node | None:
        if asked is False:
            return None
        if asked is None:
            spare = (name for name in self._names if name not in owners)
            named = [name for name in spare if names_counts(name)]
            return named[0] if len(named) == 1 and self._is_grouped(named[0]) else None
        name = find_column(asked, self._names)
        if name in owners:
            raise IndepError(f"{name!r} can't be both the counts and a variable")
        return name

    def _is_grouped(self, counts: Node) -> bool:
        """Whether the other columns list combinations of categories, each once."""
        try:
            self._counts(counts)
            others = [self._column(name, name) for name in self._names if name != counts]
        except IndepError:
            return False
        rows = self._length or 0
        if any(column.levels is None or column.levels == rows for column in others):
            return False
        gaps = [Column(None, c.present, 2, None) for c in others if c.present is not None]
        return len(pd.unique(joint_codes(others + gaps, rows)[0])) == rows

    def _counts(self, name: Node) -> Array:
        cells = self._cells(name)
        values = finite(cells if cells.dtype.kind in "iuf" else interpret(cells, numeric=True))
        bad = ~((values >= 0) & (values == np.floor(values)) & (values < 2**53))
        if bad.any():
            row = int(bad.argmax())
            raise IndepError(
                f"{cell_name(cells, row)}: a count is a whole number from 0 up, not {values[row]:g}"
            )
        return values


def _categories(node: Node, cells: "pd.Series[Any]") -> Column:
    array: Any = cells.array
    codes, levels = array.codes, len(array.categories)
    if codes.min() >= 0:
        return Column(node, codes.view(f"u{codes.itemsize}"), levels, None)
    return Column(node, np.maximum(codes, 0).view(f"u{codes.itemsize}"), levels, codes >= 0)


def _as_codes(values: Array) -> "pd.Categorical[Any] | None":
    """The numbers as categories, if they are two values, or a few whole ones that recur."""
    if len(pd.unique(values[:1000])) > MAX_CODES + 1:
        return None
    codes, found = pd.factorize(values, sort=True)
    few = len(found) <= min(MAX_CODES, len(values) / 2) and (found == np.floor(found)).all()
    if few or len(found) <= 2:
        return pd.Categorical.from_codes(codes, pd.RangeIndex(len(found)), validate=False)
    return None
