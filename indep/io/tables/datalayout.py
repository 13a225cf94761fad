"""Where the table is in a file of data: its separator, its header, and what lies around it."""

import csv
import re
from array import array
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import chain, compress, islice
from typing import TypeAlias

import numpy as np
import pandas as pd

from indep.core import words
from indep.core.cells import unguarded
from indep.core.progress import track
from indep.data.values import MISSING, number
from indep.errors import IndepError, TooLargeError

Rows: TypeAlias = Sequence[Sequence[str]]

MAX_VALUES = 50_000_000
SAMPLE_ROWS = 200
_SEPARATORS = "\t;|,"  # where two fit alike, the first is less likely to be part of a value
_SUMMARIES = ("total", "totals", "grand total", "sum", "mean", "average")


def read_delimited(content: bytes, decimal: str | None) -> tuple[pd.DataFrame, str]:
    """The table, indexed by line, and its decimal mark. What is not plainly numbers stays text.

    The `content` is UTF-8. It is never held as a list of lines, which takes many times the room.
    """
    content = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    if (zero := content.find(0)) >= 0:
        line = content.count(b"\n", 0, zero) + 1
        raise IndepError(
            f"line {line} holds a zero byte, so this is not UTF-8 text; save it as such"
        )
    if re.match(rb'\s*(<[?!a-z]|\{\s*"|\[\s*[\[{])', content):
        raise IndepError("this looks like JSON or markup, not a table; save it as CSV")
    separator = _find_separator(_lines(content))
    content = _unpadded(content) if separator == " " else _without_footnotes(content, separator)
    sample = list(islice(_records(content, separator), SAMPLE_ROWS))
    rows = [[cell.strip() for cell in row] for _, _, row in sample]
    _name_row_names(rows)
    header = find_header(rows)
    start, names = sample[header][1], rows[header]
    decimal = decimal or _find_decimal(rows[header + 1 :], separator)

    body, numbers = _vetted(content, separator, start, names)
    table = pd.read_csv(
        body,
        sep=separator,
        usecols=range(len(names)),
        index_col=False,
        decimal=decimal,
        skipinitialspace=True,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=list(MISSING),
        low_memory=False,
    )
    table.index = numbers
    return tidy(table, names), decimal


def _vetted(
    content: bytes, separator: str, start: int, names: list[str]
) -> "tuple[BytesIO, pd.Index[int]]":
    """The rows after line `start`, and their lines. pandas would pad a short row in silence."""
    lines = content.count(b"\n") + (not content.endswith(b"\n")) - start
    if lines * len(names) > MAX_VALUES:
        raise TooLargeError(
            f"{lines:,} lines of {len(names):,} values are more than the limit of {MAX_VALUES:,} "
            "values in text; leave out columns, group the rows into counts, or use Parquet"
        )
    kept, numbers = bytearray(start) + b"\1" * lines, array("i")
    for first, last, row in track(_records(content, separator, start), "lines", lines):
        if (len(row) == len(names) and not row[0].startswith("# ")) or _fits(row, names, first):
            numbers.append(first)
        else:
            kept[first - 1 : last] = bytes(last - first + 1)
    body = BytesIO()
    body.write(separator.join(['""'] * len(names)).encode() + b"\n")
    body.writelines(compress(BytesIO(content), kept))
    body.seek(0)
    return body, pd.Index(np.asarray(numbers), name="line")


def _lines(content: bytes) -> Iterator[str]:
    return map(bytes.decode, BytesIO(content))


def _records(
    content: bytes, separator: str, start: int = 0
) -> Iterator[tuple[int, int, list[str]]]:
    """Each record after line `start`, with its first and last line."""
    # Only an open quotation draws this last line into a record.
    ended = chain(islice(_lines(content), start, None), ["\0"])
    reader = csv.reader(ended, delimiter=separator, skipinitialspace=True)
    first = start + 1
    try:
        for row in reader:
            last = start + reader.line_num
            if row and row[-1].endswith("\0"):
                if last > first:
                    raise csv.Error
                return
            yield first, last, row
            first = last + 1
    except csv.Error:
        raise IndepError(
            f"line {first}: a quotation mark is never closed, or a value is far too long"
        ) from None


def _fits(row: list[str], names: list[str], line: int) -> bool:
    """False for a blank line or a comment. A row of the wrong length is an error."""
    filled = _filled_width(row)
    if not filled or (row[0].startswith("#") and (filled < len(names) or row[0].startswith("# "))):
        return False
    if filled <= len(names) and len(row) >= _filled_width(names):
        return True
    raise IndepError(
        f"line {line} has {words.count(len(row), 'value')}, but the header has {len(names)}; "
        "quote a value that holds the separator, write NA for a missing one, "
        "and start a note with #"
    )


def _filled_width(row: Sequence[str]) -> int:
    return next((k for k in range(len(row), 0, -1) if row[k - 1].strip()), 0)


def _find_separator(lines: Iterator[str]) -> str:
    """The one that splits the most lines into the same number of values; failing that, spaces."""
    used = (line for line in lines if line.strip() and not line.startswith("# "))
    sample = list(islice(used, SAMPLE_ROWS))

    def agreeing(separator: str) -> int:
        unquoted = (re.sub(r'"[^"]*"', "x", line) for line in sample)
        if separator == " ":
            counts = Counter(len(line.split()) - 1 for line in unquoted)
        else:
            counts = Counter(line.count(separator) for line in unquoted)
        return max((lines for marks, lines in counts.items() if marks), default=0)

    best = max(_SEPARATORS, key=agreeing)
    # Between spaces, commas are decimal: they follow no space, and the header has none.
    decimals = best == "," and not any(re.search(r"(?<!\d),|,(?!\d)", line) for line in sample)
    spaced = agreeing(" ") > agreeing(best) and (decimals or 2 * agreeing(best) < len(sample))
    return " " if spaced else best


def _unpadded(content: bytes) -> bytes:
    """With spaces for tabs, and none at either end of a line."""
    lines = BytesIO()
    lines.writelines(line.replace(b"\t", b" ").strip() + b"\n" for line in BytesIO(content))
    return lines.getvalue()


def _without_footnotes(content: bytes, separator: str) -> bytes:
    """Those are lines of one value each, at the end and after a blank line."""
    mark, lines = separator.encode(), content.rstrip().rsplit(b"\n", SAMPLE_ROWS)
    rows = (k for k in reversed(range(len(lines))) if mark in lines[k].rstrip(mark))
    end = next(rows, len(lines)) + 1
    noted = end < len(lines) and not lines[end].strip(mark + b" ")
    return b"\n".join(lines[:end]) if noted else content


def _name_row_names(rows: list[list[str]]) -> None:
    """R writes a name before each row, and none above them."""
    body = [row for row in rows[1:] if row]
    longer = all(len(row) == len(rows[0]) + 1 for row in body) and any(row[-1] for row in body)
    if longer and len({row[0] for row in body}) == len(body) > 1 and not _is_named(body):
        rows[0].insert(0, "")


def _is_named(rows: Rows) -> bool:
    """Whether the first row has a word above a number, as only a header would."""
    pairs = zip(*rows[:2], strict=False) if len(rows) > 1 else ()
    return any(not _is_value(above) and _is_number(below) for above, below in pairs)


def _is_number(cell: str) -> bool:
    return number(cell) is not None or number(cell, ",") is not None


def _is_value(cell: str) -> bool:
    return cell in MISSING or _is_number(cell)


def find_header(rows: Rows) -> int:
    """The first row with a name above every column that is in use, but perhaps the first."""
    filled = [{k for k, cell in enumerate(row) if cell} for row in rows]
    if not any(filled):
        raise IndepError("the file is empty")
    wide = [each for each in filled if len(each) > 1] or [each for each in filled if each]
    uses = Counter(k for each in wide for k in each)
    used = sorted(k for k, count in uses.items() if 2 * count > len(wide)) or sorted(uses)
    length = Counter(len(row) for row in rows if any(row)).most_common(1)[0][0]
    full = [
        k
        for k, row in enumerate(rows)
        if filled[k].issuperset(used[1:] or used) and not row[0].startswith("# ")
    ]
    if not full:
        raise IndepError("no row names every column; the table needs a header")
    # A title can have words enough, but is longer than the rows or stands apart from them.
    header = full[0]
    for k in full[1:4]:
        below = [row for row in rows[k:] if any(row)]
        apart = not all(map(any, rows[header:k])) and _is_named(below)
        longer = len(rows[header]) > length == len(rows[k]) and all(rows[header])
        if (apart or longer) and not any(_is_value(cell) for cell in rows[k] if cell):
            header = k
    names = [cell for cell in rows[header] if cell]
    numbered = all(name.isdecimal() for name in names) and len(set(names)) == len(names)
    measured = any("." in name and _is_number(name) for name in names)
    if measured or (all(map(_is_value, names)) and not numbered):
        raise IndepError(f"row {header + 1} should name the columns, but it holds numbers")
    return header


def _find_decimal(rows: Rows, separator: str) -> str:
    """The mark that more cells need. `1,234` alone could be either, unless commas separate."""
    cells = [cell for row in rows for cell in row if "," in cell or "." in cell]
    readings = Counter((number(c) is not None, number(c, ",") is not None) for c in cells)
    if readings[False, True] > readings[True, False]:
        return ","
    # Semicolons often come with decimal commas, and then with points between thousands.
    doubtful = {",": "", ";": ",."}.get(separator, ",")
    unclear = [c for c in cells if number(c) is not None and any(mark in c for mark in doubtful)]
    if unclear and not readings[True, False]:
        raise IndepError(
            f"the mark in {unclear[0]!r} could be for decimals or thousands; "
            "say which mark is the decimal one"
        )
    return "."


def tidy(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """Name the columns, and drop what is no observation: blank rows, totals, the header again."""
    table.columns = pd.Index(list(map(unguarded, names)))
    table = table.loc[:, [bool(name) for name in names]].dropna(how="all")
    if not table.columns.is_unique:
        twice = table.columns[table.columns.duplicated()][0]
        raise IndepError(f"the header names two columns {twice!r}")
    first = table.iloc[:, 0]
    if len(table) and first.dtype.kind not in "biuf":
        again = table[first == first.name]
        table = table.drop(again.index[(again == list(table.columns)).all(axis=1)])
        last = first.iloc[-1]
        if str(last).strip(" :").lower() in _SUMMARIES and (first == last).sum() == 1:
            table = table.iloc[:-1]
    if table.empty:
        raise IndepError("there are no rows under the header")
    return table
