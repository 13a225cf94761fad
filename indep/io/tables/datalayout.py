"""Where the table is in a file of data: its header, its rows, and what lies around them."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from io import BytesIO
from itertools import compress, islice
from typing import TypeAlias

import numpy as np
import pandas as pd

from indep import limits
from indep.core import words
from indep.core.cells import MISSING, decimal_mark, is_number
from indep.core.progress import track
from indep.errors import IndepError
from indep.io.tables.delimited import SAMPLE_ROWS, Delimited

Rows: TypeAlias = Sequence[list[str]]

_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


def read_table(
    text: Delimited, decimal: str, verbatim: Callable[[list[str]], Collection[str]]
) -> pd.DataFrame:
    """The table, indexed by line. What is not plainly numbers stays text.

    So do the columns that `verbatim` picks from the names. One without a name is called "".
    """
    text.content = _without_footnotes(text.content, text.separator.encode())
    sample = list(islice(text.rows(), SAMPLE_ROWS))
    rows = [row.cells for row in sample]
    if _has_row_names(rows):
        rows[0].insert(0, "")
    header = _find_header(rows)
    names = rows[header]
    kept, lines = _observations(text, sample[header].line, names, _is_triangle(rows[header:]))
    as_typed = verbatim(names)
    table = pd.read_csv(
        kept,
        sep=text.separator,
        usecols=range(len(names)),
        dtype={str(k): str for k, name in enumerate(names) if name in as_typed},
        index_col=False,
        decimal=decimal,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=list(MISSING),
        low_memory=False,
    )
    return _without_summaries(table.set_axis(lines).set_axis(names, axis=1))


def find_decimal(text: Delimited) -> str | None:
    """The mark that the first numbers with a mark need, and None if they don't tell."""
    marked = filter(re.compile(rb"[.,](?<=\d.)\d").search, text.lines())
    lines = (line.decode() for line in islice(marked, SAMPLE_ROWS))
    rows = (next(csv.reader([line], delimiter=text.separator)) for line in lines)
    cells = [cell.strip() for row in rows for cell in row]
    if mark := decimal_mark(cells):
        return mark
    # Semicolons often come with decimal commas, and then with points between thousands.
    doubtful = {",": "", ";": ",."}.get(text.separator, ",")
    for cell in cells:
        if any(mark in cell for mark in doubtful) and is_number(cell):
            raise IndepError(
                f"the mark in {cell!r} could be for decimals or thousands; "
                "say which mark is the decimal one"
            )
    return None


def _observations(
    text: Delimited, start: int, names: list[str], triangle: bool
) -> "tuple[BytesIO, pd.Index[int]]":
    """The rows after line `start`, and their lines. pandas would pad a short row in silence."""
    size = text.content.count(b"\n") + (not text.content.endswith(b"\n")) - start
    limits.TEXT_VALUES.check(size * len(names))
    kept, lines, width = bytearray(start) + b"\1" * size, array("i"), len(names)
    for first, last, cells in track(text.records(start), "lines", size):
        if len(cells) == width or (triangle and cells) or _fits(cells, names, first):
            lines.append(first)
        else:
            kept[first - 1 : last] = bytes(last - first + 1)
    body = BytesIO()
    body.write(text.separator.join(map(str, range(width))).encode() + b"\n")
    body.writelines(compress(text.lines(), kept))
    body.seek(0)
    return body, pd.Index(np.asarray(lines), name="line")


def _fits(cells: list[str], names: list[str], line: int) -> bool:
    """False for a blank line or a comment. A row of the wrong length is an error."""
    filled = _filled_width(cells)
    if not filled or (cells[0].startswith("#") and filled < len(names)):
        return False
    if filled <= len(names) and len(cells) >= _filled_width(names):
        return True
    raise IndepError(
        f"line {line} has {words.count(len(cells), 'value')}, but the header has {len(names)}; "
        "quote a value that holds the separator, write NA for a missing one, "
        "and start a note with #"
    )


def _filled_width(cells: list[str]) -> int:
    return next((k for k in range(len(cells), 0, -1) if cells[k - 1].strip()), 0)


def _without_footnotes(content: bytes, separator: bytes) -> bytes:
    """Those are lines of one value each, at the end and after a blank line."""
    lines = content.rstrip().rsplit(b"\n", SAMPLE_ROWS)
    rows = (k for k in reversed(range(len(lines))) if separator in lines[k].rstrip(separator))
    end = next(rows, len(lines)) + 1
    noted = end < len(lines) and not lines[end].strip(separator + b" ")
    return b"\n".join(lines[:end]) if noted else content


def _has_row_names(rows: Rows) -> bool:
    """R writes a name before each row, and none above them."""
    body = [row for row in rows[1:] if row]
    if len(body) < 2 or len({row[0] for row in body}) < len(body):
        return False
    longer = all(len(row) == len(rows[0]) + 1 for row in body) and any(row[-1] for row in body)
    return (longer and not _heads_numbers(body)) or [row[0] for row in body] == rows[0]


def _is_triangle(rows: Rows) -> bool:
    """The lower half of a covariance matrix: each row is one number longer than the last."""
    names, *body = (row for row in rows if row)
    first = len(names) - len(body) + 1
    return (
        first in (1, 2)
        and [len(row) for row in body] == list(range(first, len(names) + 1))
        and all(is_number(row[-1]) for row in body)
    )


def _heads_numbers(rows: Rows) -> bool:
    """Whether the first row has a word above a number, as only a header would."""
    pairs = zip(*rows[:2], strict=False) if len(rows) > 1 else ()
    return any(not _is_value(above) and is_number(below) for above, below in pairs)


def _is_value(cell: str) -> bool:
    return cell in MISSING or is_number(cell)


def _find_header(rows: Rows) -> int:
    """The first row with a name above every column that is in use, but perhaps the first."""
    filled = [{k for k, cell in enumerate(row) if cell} for row in rows]
    if not any(filled):
        raise IndepError("the file is empty")
    wide = [each for each in filled if len(each) > 1] or [each for each in filled if each]
    uses = Counter(k for each in wide for k in each)
    used = sorted(k for k, count in uses.items() if 2 * count > len(wide)) or sorted(uses)
    full = [k for k, each in enumerate(filled) if each.issuperset(used[1:] or used)]
    if not full:
        raise IndepError("no row names every column; the table needs a header")
    # A title can have words enough, but is longer than the rows or stands apart from them.
    [(length, _)] = Counter(len(row) for row in rows if any(row)).most_common(1)
    header = full[0]
    for k in full[1:4]:
        below = [row for row in rows[k:] if any(row)]
        apart = not all(map(any, rows[header:k])) and _heads_numbers(below)
        longer = len(rows[header]) > length == len(rows[k]) and all(rows[header])
        if (apart or longer) and not any(_is_value(cell) for cell in rows[k] if cell):
            header = k
    names = [cell for cell in rows[header] if cell]
    numbered = all(name.isdecimal() for name in names) and len(set(names)) == len(names)
    measured = any("." in name and is_number(name) for name in names)
    if measured or (all(map(_is_value, names)) and not numbered):
        raise IndepError(f"row {header + 1} should name the columns, but it holds numbers")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise IndepError(f"the header names two columns {twice[0]!r}")
    return header


def _without_summaries(table: pd.DataFrame) -> pd.DataFrame:
    """Without what is no observation: blank rows, the header again, and a last row of totals."""
    named = table.loc[:, table.columns != ""]
    keep = named.notna().any(axis=1)
    if (first := named.iloc[:, 0]).dtype.kind not in "biuf":
        again = named[first == first.name]
        keep[again.index[(again == list(named.columns)).all(axis=1)]] = False
    for column in (table.iloc[:, 0][keep], first[keep]) if keep.any() else ():
        last = column.iloc[-1]
        if str(last).strip(" :").lower() in _SUMMARIES and (column == last).sum() == 1:
            keep[column.index[-1]] &= last in table.columns  # then it is a row of a matrix
    if not keep.any():
        raise IndepError("there are no rows under the header")
    return table[keep]
