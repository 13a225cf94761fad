"""CSV and its kin: an edge list or an adjacency matrix, as R, pandas and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from indep.core.arrows import Declarations
from indep.core.cells import unguarded
from indep.errors import IndepError
from indep.io.faults import fault
from indep.io.graphs import adjacency, edge_list
from indep.io.graphs.edge_list import Row


def parse(text: str, matrix: str | None = None, kind: str | None = None) -> Declarations:
    rows = _table(text)
    if adjacency.looks_like(rows, surely=bool(edge_list.columns(rows[0].cells))):
        return adjacency.parse(rows)
    return edge_list.parse(rows)


def _table(text: str) -> list[Row]:
    """The rows from the header on, without titles above it and empty columns beside it."""
    text = re.sub(r'\A"?sep=."?(?=\n)', "", text)
    rows = list(_rows(text, _delimiter(text)))
    headed = (k for k, row in enumerate(rows[:50]) if edge_list.columns(row.cells))
    wide = (k for k, row in enumerate(rows) if sum(map(bool, row.cells)) > 1)
    if (start := next(headed, next(wide, None))) is None:
        raise IndepError("expected an edge list with the columns from and to, or a matrix")
    titles, rows = rows[:start], rows[start:]
    cells = {cell for row in rows for cell in row.cells if cell} if titles else set()
    for title in titles:
        if sum(map(bool, title.cells)) > 1 and cells.intersection(title.cells):
            cause = f"can't tell whether this is an edge or a title above line {rows[0].line}"
            raise fault(title.line, f"{cause}; start the file with the header from,to")
    used = sorted({k for row in rows for k, cell in enumerate(row.cells) if cell})
    return [Row(line, cells[used[0] : used[-1] + 1]) for line, cells in rows]


def _delimiter(text: str) -> str:
    """The one that gives a header or, failing that, splits the most of the first rows alike."""

    def fit(delimiter: str) -> tuple[bool, int]:
        rows: list[list[str]] = []
        with suppress(IndepError):
            rows += (row.cells for row in islice(_rows(text, delimiter), 50))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        headed = any(map(edge_list.columns, rows))
        return headed, max(widths.values(), default=0) * (1 if delimiter == " " else 2)

    return max("\t;,| ", key=fit)


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    """Those that hold something, and are no comment."""
    lines = ("" if line.startswith(("# ", "#\n")) else line for line in io.StringIO(text))
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                yield Row(reader.line_num, [unguarded(cell) for cell in cells])
    except csv.Error as error:
        raise fault(reader.line_num, f"bad CSV: {error}") from None
