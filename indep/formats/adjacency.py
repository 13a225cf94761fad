"""An adjacency matrix. A cell that is not zero is an edge from its row to its column."""

from collections import Counter
from functools import lru_cache
from math import isnan, nan

from indep.core import words
from indep.core.arrows import Declarations
from indep.errors import UnknownNameError
from indep.formats.edge_list import Row
from indep.formats.faults import fault, shown


@lru_cache(maxsize=64)
def _weight(cell: str) -> float:
    """NaN for what is no number."""
    try:
        return float({"": "0", "false": "0", "true": "1"}.get(cell.lower(), cell.replace(",", ".")))
    except ValueError:
        return nan


def looks_like(rows: list[Row]) -> bool:
    """Whether numbers fill the table, unless they are the numbered nodes of an edge list."""
    body = rows[1:]
    if not body or any(isnan(_weight(cell)) for cell in body[0].cells[1:]):
        return False
    width = max(len(row.cells) for row in rows)
    square = len(rows) - width in (0, 1) and any(
        _weight(c) == 0 for c in body[-1].cells[-1:] or [""]
    )
    return square or width > 3 or not rows[0].cells[0]


def parse(rows: list[Row]) -> Declarations:
    """Opposite cells that are equal make an undirected edge."""
    columns, named = _named(rows)
    weights = {}
    for u, row in named.items():
        if any(row.cells[len(columns) :]):
            raise fault(row.line, f"this row has more than {words.count(len(columns), 'number')}")
        for v, cell in zip(columns, row.cells, strict=False):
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
    unnamed = header.cells[0] and not any(isnan(_weight(cell)) for cell in header.cells)
    if unnamed and width == len(rows):
        names = [str(k) for k in range(width)]
        return names, dict(zip(names, _whole(rows, width), strict=True))
    # Above the names of the rows there is a corner cell or, from R's write.table, nothing.
    if width - size not in (0, 1) or len(header.cells) < size:
        cause = f"{words.count(size, 'row')} under {words.count(len(header.cells), 'column')}"
        raise fault(header.line, f"an adjacency matrix is square, but this has {cause}")
    columns = header.cells[-size:]
    [(name, count)] = Counter(columns).most_common(1)
    if count > 1 or "" in columns:
        raise fault(
            header.line,
            f"each column needs its own name, unlike {shown(name if count > 1 else '')}",
        )
    if width == size:
        return columns, dict(zip(columns, _whole(body, width), strict=True))
    labels = [row.cells[0] for row in _whole(body, width)]
    counted = any(labels == [str(k + first) for k in range(size)] for first in (0, 1))
    if set(labels) != set(columns):
        if not counted:
            raise _mismatch(body, columns)
        labels = columns
    return columns, {u: Row(row.line, row.cells[1:]) for u, row in zip(labels, body, strict=True)}


def _whole(rows: list[Row], width: int) -> list[Row]:
    for row in rows:
        if len(row.cells) < width:
            raise fault(row.line, f"this row has {len(row.cells):,} of the {width:,} cells")
    return rows


def _mismatch(body: list[Row], columns: list[str]) -> Exception:
    left = dict.fromkeys(columns)
    for line, (label, *_) in body:
        if label not in left:
            twice = f"a second row is called {words.name(label)}"
            return fault(
                line, twice if label in columns else UnknownNameError.among(label, left, "column")
            )
        del left[label]
    raise AssertionError
