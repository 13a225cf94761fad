"""The text of a table's cell: the number that it spells, and the guard against formulas."""

import re
from collections.abc import Iterable

MISSING = frozenset(
    {"", "NA", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT"}
    | {"NULL", "null", "\\N", "?", "."}
)

_FORMULA = re.compile(r"'*+(?![-+][\d.]+\Z)[-+=@]")
_UNIT = re.compile(r"\A[$€£¥]\s?|(?<=\A-)[$€£¥]|\s?[$€£¥%]\Z|\A'(?=[-\d])")
_NUMBER = (
    r"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}'’ ][0-9]{{3}})+)(?:[{decimal}][0-9]*)?"
    r"|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?|[+-]?(?i:inf(?:inity)?)"
)
_NUMBERS = {d: re.compile(_NUMBER.format(decimal=d, group=g)) for d, g in (".,", ",.")}
_AS_ASCII = str.maketrans("０１２３４５６７８９．，－−\xa0\u2009\u202f", "0123456789.,--   ")
_AS_PYTHON = {".": str.maketrans("", "", ",'’ "), ",": str.maketrans(",", ".", ".'’ ")}


def number(text: str, decimal: str = ".") -> float | None:
    """The number in a cell, with this decimal mark, or None.

    >>> number("1,234.5"), number("−1.234,5 €", ","), number("1,5")
    (1234.5, -1234.5, None)
    """
    text = _UNIT.sub("", text if text.isascii() else text.translate(_AS_ASCII))
    if not _NUMBERS[decimal].fullmatch(text):
        return None
    return float(text.translate(_AS_PYTHON[decimal]))


def is_number(text: str) -> bool:
    """With either decimal mark."""
    return number(text) is not None or number(text, ",") is not None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The mark that more of these cells need, if any does: `1,234` reads with either."""
    marked = [text for text in texts if "." in text or "," in text]
    points, commas = (sum(number(text, mark) is not None for text in marked) for mark in ".,")
    return None if points == commas else "." if points > commas else ","


def guarded(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
