"""An adjacency matrix. A cell that is not zero is an edge from its row to its column."""

from collections import Counter
from functools import lru_cache
from math import isnan, nan

from indep.core import words
from indep.core.arrows import Declarations
from indep.core.progress import track
from indep.errors import UnknownNameError
from indep.io.faults import fault, shown
from indep.io.graphs.edge_list import Row


@lru_cache(maxsize=64)
def _weight(cell: str) -> float:
    """NaN for what is no number."""
    try:
        return float({"": "0", "false": "0", "true": "1"}.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return nan


def looks_like(rows: list[Row], *, surely: bool) -> bool:
    """Whether numbers fill the table, and are not the numbered nodes of an edge list.

    Only `surely` will do where nodes have names such as `cause` and `effect`.
    """
    header, *body = rows
    width = max(len(row.cells) for row in rows)
    cells = [cell for row in body[:20] for cell in row.cells[1:]]
    if not cells or 2 * sum(isnan(_weight(cell)) for cell in cells) >= len(cells):
        return False
    if width == len(rows) > 2 and {row.cells[0] for row in body} == set(header.cells[-len(body) :]):
        return True
    diagonal = (row.cell(k) for k, row in enumerate(rows[-width:]))
    square = len(rows) - width in (0, 1) and not any(_weight(cell) > 0 for cell in diagonal)
    if surely:
        return width == len(body) > 2 and {_weight(cell) for row in body for cell in row.cells} <= {
            0,
            1,
        }
    return square or width > 3 or not header.cells[0]


def parse(rows: list[Row]) -> Declarations:
    """Opposite cells that are equal make an undirected edge."""
    columns, named = _named(rows)
    weights = {}
    for u, row in track(named.items(), "rows", len(named)):
        for v, cell in zip(columns, row.cells, strict=True):
            if (weight := _weight(cell)) and not (u == v and cell in ("-", "NA")):
                if isnan(weight):
                    raise fault(row.line, f"{shown(cell)} is not a number")
                if u == v:
                    raise fault(row.line, f"{words.name(u)} has an edge to itself (a self-loop)")
                weights[u, v] = weight
    found = Declarations(dict.fromkeys(columns))
    for (u, v), weight in weights.items():
        if weights.get((v, u), weight) != weight:
            cause = f"the two cells of {words.names([u, v])} differ, and neither is 0"
            raise fault(named[u].line, f"{cause}: a cycle, or a code for edge marks")
        found.edges.append((u, "--" if (v, u) in weights else "->", v))
    return found


def _named(rows: list[Row]) -> tuple[list[str], dict[str, Row]]:
    """The names of the columns, and each row under its name. Missing names count from 0."""
    header, *body = rows
    size, width = len(body), max(len(row.cells) for row in rows)
    numbers = header.cells[0] and not any(isnan(_weight(cell)) for cell in header.cells)
    if numbers and width == len(rows) == len(header.cells):
        names = [str(k) for k in range(width)]
        return names, dict(zip(names, _whole(rows, width), strict=True))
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
        return columns, dict(zip(columns, _whole(body, width), strict=True))
    labels = _labels(_whole(body, width), columns)
    return columns, {u: Row(row.line, row.cells[1:]) for u, row in zip(labels, body, strict=True)}


def _whole(rows: list[Row], width: int) -> list[Row]:
    for row in rows:
        if len(row.cells) < width:
            raise fault(row.line, f"this row has {len(row.cells):,} of the {width:,} cells")
    return rows


def _labels(body: list[Row], columns: list[str]) -> list[str]:
    """The column that each row stands for: by its name or, where rows are counted, its place."""
    labels = [row.cells[0] for row in body]
    counted = any(labels == [str(k + first) for k in range(len(body))] for first in (0, 1))
    if counted and set(labels) != set(columns):
        return columns
    spelled = {name.casefold(): name for name in columns} | {name: name for name in columns}
    found: dict[str, None] = {}
    for row, label in zip(body, labels, strict=True):
        if not (name := spelled.get(label) or spelled.get(label.casefold())):
            raise fault(row.line, UnknownNameError.among(label, columns, "column"))
        if name in found:
            raise fault(row.line, f"a second row is called {words.name(name)}")
        found[name] = None
    return list(found)
