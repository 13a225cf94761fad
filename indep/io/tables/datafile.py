"""`read_data`: a table of observations, from a file as people really save it."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from io import BytesIO
from typing import Any

import pandas as pd

from indep.core.graph import Node, Nodes
from indep.data.dataset import names_counts
from indep.data.names import find_column, find_columns
from indep.data.values import finite, interpret, is_text, labels
from indep.errors import IndepError
from indep.io import files
from indep.io.tables.datalayout import SAMPLE_ROWS, find_header, read_delimited, tidy

MAX_BYTES = 512 * 2**20

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TYPED: dict[str, Callable[..., pd.DataFrame]] = {
    ".parquet": pd.read_parquet,
    ".pq": pd.read_parquet,
    ".feather": pd.read_feather,
    ".arrow": pd.read_feather,
    ".dta": pd.read_stata,
}


def read_data(
    path: files.FilePath,
    *,
    categorical: Nodes = (),
    needed: Nodes | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> pd.DataFrame:
    """Read delimited text, Excel, Parquet, Feather or Stata, by the extension; `.gz` too.

    The separator, the header row and the `decimal` mark are found from the file. Text becomes
    numbers, dates or categories. A word among numbers is an error that names the cell, unless its
    column is declared `categorical`. With `needed`, other columns stay as they are. Time is linear.
    """
    content = files.read_bytes(path, MAX_BYTES)
    return parse_data(
        content,
        os.fspath(path),
        categorical=categorical,
        needed=needed,
        decimal=decimal,
        sheet=sheet,
    )


def parse_data(
    content: bytes,
    source: str,
    *,
    categorical: Nodes = (),
    needed: Nodes | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    rename: Mapping[str, str] | None = None,
) -> pd.DataFrame:
    """`read_data` on the content of the file named `source`, after it `rename`s some columns.

    >>> parse_data(b"Trial 3\\n\\ndose;arm\\n1,5;a\\nNA;b\\n", "trial.csv")
       dose arm
    0   1.5   a
    1   NaN   b
    """
    if decimal not in (None, ".", ","):
        raise IndepError(f"the decimal mark is '.' or ',', not {decimal!r}")
    extension = os.path.splitext(source.lower().removesuffix(".gz"))[1]
    if sheet is not None and extension not in _WORKBOOKS:
        raise IndepError(f"{source} is not a workbook, so it has no sheets")
    if extension not in (*_TYPED, *_WORKBOOKS):
        files.decode(content, source)  # for its error, if this is not UTF-8
    try:
        if extension in _TYPED:
            table = _through_pandas(_TYPED[extension], content)
            table = table.reset_index(drop=not any(table.index.names))
        elif extension in _WORKBOOKS:
            table = _read_sheet(content, sheet)
        else:
            table, decimal = read_delimited(content, decimal)
        return _typed(_renamed(table, rename or {}), decimal or ".", categorical, needed)
    except IndepError as error:
        raise type(error)(f"{source}: {error}") from None


def _through_pandas(reader: Callable[..., Any], content: bytes, **options: Any) -> Any:
    try:
        return reader(BytesIO(content), **options)
    except ImportError as error:
        raise IndepError(
            f"this kind of file needs another package; install it or save as CSV. {error}"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # each engine has errors of its own for a damaged file
        raise IndepError(f"can't be read as the format of its extension: {error}") from None


def _read_sheet(content: bytes, name: str | None) -> pd.DataFrame:
    """The sheet of this name, or else the only one that holds a table."""
    sheets = _through_pandas(
        pd.read_excel, content, sheet_name=None, header=None, dtype=object, na_filter=False
    )
    tables = [key for key, cells in sheets.items() if min(cells.shape) > 1] or list(sheets)[:1]
    if name is None and len(tables) > 1:
        raise IndepError(f"say which sheet to read: {' or '.join(map(repr, tables))}")
    cells = sheets[tables[0] if name is None else find_column(name, list(sheets), "sheet")]
    cells.index = pd.RangeIndex(1, len(cells) + 1, name="row")
    rows = [
        [str(cell).strip() for cell in row] for row in cells.head(SAMPLE_ROWS).to_numpy().tolist()
    ]
    header = find_header(rows)
    return tidy(cells.iloc[header + 1 :].mask(cells == ""), rows[header]).infer_objects()


def _renamed(table: pd.DataFrame, rename: Mapping[str, str]) -> pd.DataFrame:
    """A column that had one of the new names makes way."""
    new = dict(zip(find_columns(rename, list(table.columns)), rename.values(), strict=True))
    displaced = [name for name in new.values() if name in table and name not in new]
    return table.drop(columns=displaced).rename(columns=new)


def _typed(
    table: pd.DataFrame, decimal: str, categorical: Nodes, needed: Nodes | None
) -> pd.DataFrame:
    names: list[Node] = list(table.columns)
    declared = find_columns(categorical, names)
    wanted = set(names if needed is None else find_columns(needed, names))
    table = table.copy(deep=False)
    for k, name in enumerate(names):
        cells = table.iloc[:, k]
        if name in declared:
            cells = labels(cells)
        elif name in wanted:
            cells = _read_values(cells, decimal)
        elif names_counts(name):
            with suppress(IndepError):
                cells = _read_values(cells, decimal)
        table.isetitem(k, cells.array)
    return table.reset_index(drop=True)


def _read_values(cells: "pd.Series[Any]", decimal: str) -> "pd.Series[Any]":
    cells = interpret(cells, decimal) if is_text(cells) else cells
    if cells.dtype.kind != "f":
        return cells
    values = finite(cells)
    whole = ((values == values.round()) & (abs(values) < 2**53)).all()
    return cells.astype(int) if whole else cells  # as it would be, but for a blank row
