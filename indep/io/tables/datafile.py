"""`read_data`: a table of observations, from a file as people really save it."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import BytesIO
from typing import Any

import pandas as pd

from indep import limits
from indep.core.graph import Node, Nodes
from indep.data.names import find_column, find_columns
from indep.data.values import as_text, finite, interpret, is_categorical, is_text, labels
from indep.errors import IndepError
from indep.io import files
from indep.io.tables.datalayout import find_decimal, read_table
from indep.io.tables.delimited import Delimited

_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
_TYPED = (".parquet", ".pq", ".feather", ".arrow", ".dta")
_LARGEST_EXACT = 2**53  # of the whole numbers in a float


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
    column is declared `categorical`. With `needed`, other columns stay as they are. Names of rows,
    under no name of their own, become the index. Time is linear.
    """
    content = files.read_bytes(path, limits.DATA_FILE)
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
    rename = rename or {}

    def declared(names: list[str]) -> list[str]:
        """Of the file's own columns, those that are `categorical` under their new names."""
        new = _new_names(names, rename)
        return [new[name] for name in find_columns(categorical, list(new))]

    if extension not in (*_TYPED, *_WORKBOOKS):
        files.decode(content, source)  # for its error, if this is not UTF-8
    try:
        if extension in _TYPED:
            with _through_pandas():
                table = _read_typed(BytesIO(content), extension)
        elif extension in _WORKBOOKS:
            table = read_table(_sheet(content, sheet), ".", declared).rename_axis("row")
        else:
            text = _text(content)
            decimal = decimal or find_decimal(text)
            table = read_table(text, decimal or ".", declared)
        return _typed(table, rename, decimal, categorical, needed)
    except IndepError as error:
        error.args = (f"{source}: {error}",)
        raise


def _text(content: bytes) -> Delimited:
    if (zero := content.find(0)) >= 0:
        line = content.count(b"\n", 0, zero) + 1
        raise IndepError(f"line {line} holds a zero byte, so this is not UTF-8; save it as such")
    if re.match(rb'\s*(<[?!a-z]|\{\s*"|\[\s*[\[{])', content):
        raise IndepError("this looks like JSON or markup, not a table; save it as CSV")
    return Delimited(content)


@contextmanager
def _through_pandas() -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise IndepError(
            f"this kind of file needs another package; install it or save as CSV. {error}"
        ) from None
    except MemoryError:
        raise
    except Exception as error:  # each engine has errors of its own for a damaged file
        raise IndepError(f"can't be read as the format of its extension: {error}") from None


def _read_typed(file: BytesIO, extension: str) -> pd.DataFrame:
    """A file whose columns have types. A named index becomes columns, unless it repeats them."""
    if extension == ".dta":
        return pd.read_stata(file)
    if extension in (".feather", ".arrow"):
        table, saved = pd.read_feather(file), []
    else:
        from pyarrow.parquet import read_schema

        table = pd.read_parquet(file)
        saved = (read_schema(file).pandas_metadata or {}).get("columns", [])
    if levels := [name for name in table.index.names if name is not None and name not in table]:
        table = table.reset_index(levels)
    # Parquet gives back categories of text only. Those of numbers are noted beside the data.
    noted = {
        each["name"]: each["metadata"] for each in saved if each["pandas_type"] == "categorical"
    }
    for name in table:
        if str(name) in noted and not is_categorical(table[name]):
            table[name] = pd.Categorical(table[name], ordered=noted[str(name)]["ordered"])
    row_names = table.index.nlevels == 1 and table.index.name is None
    if row_names and table.index.dtype.kind == "O" and "" not in table:
        table.insert(0, "", table.index)
    return table.reset_index(drop=True)


def _sheet(content: bytes, name: str | None) -> Delimited:
    """The sheet of this name, or else the only one that holds a table, with a line for each row."""
    with _through_pandas():
        sheets = pd.read_excel(BytesIO(content), None, header=None, dtype=object, na_filter=False)
    tables = [key for key, cells in sheets.items() if min(cells.shape) > 1] or list(sheets)[:1]
    if name is None and len(tables) > 1:
        raise IndepError(f"say which sheet to read: {' or '.join(map(repr, tables))}")
    cells = sheets[tables[0] if name is None else str(find_column(name, list(sheets), "sheet"))]
    cells = cells.loc[:, (cells != "").any()].map(as_text)
    return Delimited(cells.to_csv(header=False, index=False).encode(), ",")


def _new_names(names: list[Any], rename: Mapping[str, str]) -> dict[Node, Any]:
    """For each column that is kept, its name in the file. One that had a new name makes way."""
    names = [name for name in names if name != ""]
    new = dict(zip(find_columns(list(rename), names), rename.values(), strict=True))
    return {new.get(old, old): old for old in names if old in new or old not in new.values()}


def _typed(
    table: pd.DataFrame,
    rename: Mapping[str, str],
    decimal: str | None,
    categorical: Nodes,
    needed: Nodes | None,
) -> pd.DataFrame:
    new = _new_names(list(table.columns), rename)
    declared = find_columns(categorical, list(new))
    wanted = set(new if needed is None else find_columns(needed, list(new)))
    columns = {}
    for name, old in new.items():
        cells = table[old].rename(name)
        if name in declared:
            cells = cells if is_categorical(cells) else labels(cells)
        elif name in wanted:
            cells = _read_values(cells, decimal)
        columns[name] = cells.array
    typed = pd.DataFrame(columns, copy=False)
    if decimal == ",":  # for a column that is still text, and may yet serve as the counts
        typed.attrs["decimal"] = decimal
    if list(table.columns[:1]) == [""] and _names_rows(first := table.iloc[:, 0]):
        renamed = {old: name for name, old in new.items()}
        typed.index = pd.Index([renamed.get(row, row) for row in map(as_text, first)])
    return typed


def _names_rows(cells: "pd.Series[Any]") -> bool:
    """Serial numbers don't, though a row of totals has made text of them."""
    distinct = is_text(cells) and cells.is_unique and not cells.hasnans
    return distinct and not str(cells.iloc[0]).isdecimal()


def _read_values(cells: "pd.Series[Any]", decimal: str | None) -> "pd.Series[Any]":
    cells = interpret(cells, decimal) if is_text(cells) else cells
    if cells.dtype.kind != "f":
        return cells
    values = finite(cells)
    whole = ((values == values.round()) & (abs(values) < _LARGEST_EXACT)).all()
    return cells.astype(int) if whole else cells  # as it would be, but for a blank row
