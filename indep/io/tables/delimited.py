"""Delimited text as records of cells. Graphs are read through this too, so it needs no pandas."""

import csv
import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain, islice
from typing import NamedTuple

from indep.core.cells import unguarded
from indep.errors import ParseError
from indep.io.faults import fault

SAMPLE_ROWS = 200  # those from which a file's layout is told
_SEPARATORS = "\t;|,"  # where two fit alike, the first is less likely to be part of a value


class Row(NamedTuple):
    line: int
    cells: list[str]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Delimited:
    """UTF-8 `content`, which is never held as a list of lines: that takes many times the room."""

    def __init__(self, content: bytes, separator: str | None = None):
        content = content.removeprefix(BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")
        self.content = re.sub(rb'\A"?sep=."?(?=\n)', b"", content)  # a hint for Excel
        self.separator = separator or _find_separator(self.content)
        if self.separator == " ":
            lines = BytesIO()
            lines.writelines(line.replace(b"\t", b" ").strip() + b"\n" for line in BytesIO(content))
            self.content = lines.getvalue()

    def records(self, start: int = 0) -> Iterator[tuple[int, int, list[str]]]:
        """Each record after line `start`, with its first and last line. Comments have no cells."""
        first = start + 1  # the line on which the next record starts
        lines = (
            "" if line.startswith((b"# ", b"#\n")) and k == first else line.decode()
            for k, line in islice(enumerate(self.lines(), 1), start, None)
        )
        # Only an open quotation draws the added last line into a record.
        reader = csv.reader(chain(lines, ["\0"]), delimiter=self.separator, skipinitialspace=True)
        with suppress(csv.Error):
            for cells in reader:
                last = start + reader.line_num
                if cells and cells[-1].endswith("\0"):
                    if last == first:
                        return
                    break
                yield first, last, cells
                first = last + 1
        raise fault(first, "a quotation mark is never closed, or a value is far too long")

    def rows(self) -> Iterator[Row]:
        """The records with their cells trimmed, each under its last line."""
        for _, last, cells in self.records():
            yield Row(last, [unguarded(cell.strip()) for cell in cells])

    def lines(self) -> Iterator[bytes]:
        return BytesIO(self.content)


def _find_separator(content: bytes) -> str:
    """The one that splits the most lines into the same number of cells; failing that, spaces."""
    used = (line for line in BytesIO(content) if line.strip() and not line.startswith(b"# "))
    sample = b"".join(islice(used, SAMPLE_ROWS))

    def agreeing(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(ParseError):  # the sample may end within a quotation
            widths.update(len(cells) for _, _, cells in Delimited(sample, separator).records())
        return max((count for width, count in widths.items() if width > 1), default=0)

    scores = {separator: agreeing(separator) for separator in _SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    # Between spaces, commas are decimal: they stand between digits, and the header has none.
    decimals = best == "," and not re.search(rb"(?<!\d),|,(?!\d)", sample)
    rare = 2 * scores[best] < sample.count(b"\n") or not scores[best]
    return " " if (decimals or rare) and agreeing(" ") > scores[best] else best
