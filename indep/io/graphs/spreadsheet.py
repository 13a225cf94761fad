"""CSV and its kin: an edge list or an adjacency matrix, as R, pandas and spreadsheets save them."""

from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from math import nan

from indep.core import words
from indep.core.cells import decimal_mark, number
from indep.core.declarations import Declarations
from indep.core.progress import track
from indep.errors import IndepError, UnknownNameError
from indep.io.faults import fault, shown
from indep.io.graphs import adjacency, edge_list
from indep.io.graphs.edge_list import compose as compose
from indep.io.tables.delimited import SAMPLE_ROWS, Delimited, Row

_WORDS = {"": 0.0, "false": 0.0, "true": 1.0, "nan": nan, "na": nan}


def parse(text: str, matrix: str | None = None, kind: str | None = None) -> Declarations:
    """`matrix` is the convention of a matrix, and `kind` tells whether a cycle may be meant."""
    rows = _table(text)
    headed = edge_list.columns(rows[0].cells) is not None
    if _is_matrix(rows, headed) or (matrix and not headed):
        return adjacency.declarations(*_cells(rows, matrix), matrix, kind)
    if matrix:
        raise IndepError("a matrix's convention was given, but this is an edge list")
    return edge_list.parse(rows, kind)


def _table(text: str) -> list[Row]:
    """The rows from the header on, without titles above it and empty columns beside it."""
    rows = [row for row in Delimited(text.encode(errors="replace")).rows() if any(row.cells)]
    headed = (k for k, row in enumerate(rows[:SAMPLE_ROWS]) if edge_list.columns(row.cells))
    wide = (k for k, row in enumerate(rows) if sum(map(bool, row.cells)) > 1)
    if (start := next(headed, next(wide, None))) is None:
        raise IndepError("expected an edge list with the columns from and to, or a matrix")
    titles, rows = rows[:start], rows[start:]
    cells = {cell for row in rows for cell in row.cells if cell} if titles else set()
    for title in titles:
        if sum(map(bool, title.cells)) > 1 and cells.intersection(title.cells):
            cause = f"can't tell whether this is an edge or a title above line {rows[0].line}"
            raise fault(title.line, f"{cause}; start the file with the header from,to")
    width = max(len(row.cells) for row in rows)
    used = [k for k in range(width) if any(row.cell(k) for row in rows)]
    return [Row(line, cells[used[0] : used[-1] + 1]) for line, cells in rows]


@lru_cache(maxsize=64)
def _weight(cell: str) -> float | None:
    return _WORDS.get(cell.lower(), number(cell, decimal_mark([cell]) or "."))


def _is_matrix(rows: list[Row], headed: bool) -> bool:
    """Whether numbers fill the table, and are not the numbered nodes of an edge list.

    It is `headed` like an edge list if nodes have names such as `cause` and `effect`.
    """
    header, *body = rows
    width = max(len(row.cells) for row in rows)
    cells = [cell for row in body[:20] for cell in row.cells[1:]]
    if not cells or 2 * sum(_weight(cell) is None for cell in cells) >= len(cells):
        return False
    if width == len(rows) > 2 and {row.cells[0] for row in body} == set(header.cells[-len(body) :]):
        return True
    if headed:
        weights = (_weight(cell) for row in body for cell in row.cells)
        return width == len(body) > 2 and all(weight in (0, 1) for weight in weights)
    diagonal = (row.cell(k) for k, row in enumerate(rows[-width:]))
    square = len(rows) - width in (0, 1) and not any((_weight(cell) or 0) > 0 for cell in diagonal)
    return square or width > 3 or not header.cells[0]


def _cells(rows: list[Row], convention: str | None) -> tuple[list[str], adjacency.Cells]:
    """The names of a matrix's nodes, and its cells that are not zero."""
    columns, named = _named(rows)
    # pandas saves LiNGAM's NaN as an empty cell, beside the zeros that it writes out.
    blank_is_nan = convention == "lingam" and all(row.cells[k] for k, row in named)
    cells: dict[tuple[Hashable, Hashable], float] = {}
    for k, row in track(named, "rows", len(named)):
        for v, cell in zip(columns, row.cells, strict=True):
            weight = nan if blank_is_nan and not cell else _weight(cell)
            if weight != 0 and not (v == columns[k] and cell in ("-", "NA")):
                if weight is None or (weight is nan and convention != "lingam"):
                    remedy = (
                        "; if it is LiNGAM's, say so with matrix= or --matrix" if weight else ""
                    )
                    raise fault(row.line, f"{shown(cell)} is not a number{remedy}")
                cells[columns[k], v] = weight
    return columns, cells


def _named(rows: list[Row]) -> tuple[list[str], list[tuple[int, Row]]]:
    """The names of the columns, and each row with its column. Missing names count from 0."""
    header, *body = rows
    size, width = len(body), max(len(row.cells) for row in rows)
    numbers = header.cells[0] and all(_weight(cell) is not None for cell in header.cells)
    if numbers and width == len(rows) == len(header.cells):
        return [str(k) for k in range(width)], list(enumerate(_whole(rows, width)))
    # Above the names of the rows there is a corner cell or, from R's write.table, nothing.
    columns = header.cells[-size:]
    if width - size not in (0, 1) or len(columns) < size or (width == size and not columns[0]):
        cause = f"{words.count(size, 'row')} under {sum(map(bool, header.cells)):,} names"
        raise fault(header.line, f"an adjacency matrix is square, but this one has {cause}")
    [(name, count)] = Counter(columns).most_common(1)
    if count > 1 or "" in columns:
        cause = f"two are called {shown(name)}" if count > 1 else "one has none"
        raise fault(header.line, f"each column needs its own name, but {cause}")
    if width == size:
        return columns, list(enumerate(_whole(body, width)))
    places = _places(_whole(body, width), columns)
    return columns, [(k, Row(row.line, row.cells[1:])) for k, row in zip(places, body, strict=True)]


def _whole(rows: list[Row], width: int) -> list[Row]:
    for row in rows:
        if len(row.cells) < width:
            raise fault(row.line, f"this row has {len(row.cells):,} of the {width:,} cells")
    return rows


def _places(body: list[Row], columns: list[str]) -> list[int]:
    """The column that each row stands for: by its name or, where rows are counted, its place."""
    labels = [row.cells[0] for row in body]
    counted = any(labels == [str(k + first) for k in range(len(body))] for first in (0, 1))
    if counted and set(labels) != set(columns):
        return list(range(len(body)))
    place = {name.casefold(): k for k, name in enumerate(columns)}
    place |= {name: k for k, name in enumerate(columns)}
    found: dict[int, None] = {}
    for row, label in zip(body, labels, strict=True):
        if (k := place.get(label, place.get(label.casefold()))) is None:
            raise fault(row.line, UnknownNameError.among(label, columns, "column"))
        if k in found:
            raise fault(row.line, f"a second row is called {words.name(columns[k])}")
        found[k] = None
    return list(found)
