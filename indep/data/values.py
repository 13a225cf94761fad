"""A column of text as people type it, turned into numbers, dates or labels."""

import re
from collections.abc import Iterable
from itertools import compress
from math import inf
from typing import Any, NoReturn
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from indep.core.cells import MISSING, decimal_mark, is_number, number, unguarded
from indep.errors import IndepError

MAX_CODES = 10  # whole numbers with this many values or fewer stand for categories

# Among labels these may be meant: "None" is a fine amount of damage, and "-" a test result.
_MISSING_AMONG_NUMBERS = frozenset(
    {word.lower() for word in MISSING} | {"none", "missing", "-", "--", "–", "—"}
)
# Case does not count in a word. It may in a code, as in the genotypes Aa and aa.
_WORD = re.compile(r"(?i)no\.?\Z|(?!(?:(.)\1)+\Z).*[^\W\d_]{3}")
_QUANTITY = re.compile(r"[<>≤≥~]?=? ?[-−]?[0-9][0-9.,]*+[^0-9]*")  # 12.5 kg
_SCALE_END = re.compile(r"(?i)(?:[<>≤≥]=?|(?:more|less|fewer) than|over|under)? ?[0-9]")  # 3+
_THREE_PLACES = re.compile(r"[+-]?[0-9]{1,3}([.,])[0-9]{3}")  # or a thousand
_DATE = re.compile(r"[0-9]{1,4}([-/. ])\w{1,3}\1[0-9]{1,4}")
_DATE_FORMATS = ("ISO8601", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y")


def labels(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """The cells as categories: whole numbers in their order, and then text in alphabetical order.

    A word that is typed in several ways takes its most frequent spelling.
    """
    try:
        codes, found = pd.factorize(cells)
    except TypeError as error:
        raise IndepError(f"column {cells.name!r} must hold numbers or labels: {error}") from None
    texts = [as_text(cell) for cell in found.tolist()]
    usual: dict[str, str] = {}
    for k in np.argsort(-np.bincount(codes + 1, minlength=1)[1:], kind="stable").tolist():
        if texts[k] not in MISSING and _WORD.match(texts[k]):
            word = normalize("NFKC", texts[k]).casefold().rstrip(".")
            texts[k] = usual.setdefault(word, texts[k])
    ordered = sorted(sorted(set(texts) - MISSING), key=lambda t: len(t) if t.isdecimal() else inf)
    place = {text: k for k, text in enumerate(ordered)}
    recoded = np.array([*(place.get(text, -1) for text in texts), -1])[codes]
    values = pd.Categorical.from_codes(recoded, pd.Index(ordered, dtype=str), validate=False)
    return pd.Series(values, index=cells.index, name=cells.name)


def as_text(cell: object) -> str:
    """With single spaces within it, and none around it."""
    if not isinstance(cell, float):
        return normalize("NFC", unguarded(" ".join(str(cell).split())))
    text = str(cell).removesuffix(".0")
    return f"{text}0" if _THREE_PLACES.fullmatch(text) else text  # or it might pass for a thousand


def interpret(
    cells: "pd.Series[Any]", decimal: str | None = None, *, numeric: bool = False
) -> "pd.Series[Any]":
    """Numbers if the cells are meant as numbers, or said to be `numeric`; else dates or categories.

    The `decimal` mark is the one that the cells need, unless it is given. A word among numbers or
    dates is an error that names the cell.
    """
    column = labels(cells)
    texts, codes = column.cat.categories.tolist(), column.cat.codes.to_numpy()

    def refuse(bad: list[int], cause: str) -> NoReturn:
        row = int(np.isin(codes, bad).argmax())
        raise IndepError(
            f"{cell_name(cells, row)}: {texts[codes[row]][:60]!r} {cause}; correct it, "
            "leave it empty if it is missing, or declare the column categorical"
        )

    if not numeric and (dates := _dates(texts)) is not None:
        if strays := _strays(texts, dates.isna()):
            refuse(strays, "is not a date like the rest")
        return pd.Series(dates.array.take(codes, allow_fill=True), cells.index, name=cells.name)

    decimal = decimal or decimal_mark(texts) or "."
    numbers = [number(text, decimal) for text in texts]
    if strays := _strays(texts, (value is None for value in numbers)):
        words = [k for k in strays if not is_number(texts[k])]
        if not numeric and words and not _meant_as_numbers(texts, words, codes):
            return column
        alone = numeric or all(value is None for value in numbers)
        refuse(strays, "is not a number" if alone else "is not a number like the rest")
    # Beside 0.802, a 1,802 is as likely a slip as a thousand, unless a 1,802.5 shows the habit.
    marks = {
        k: found[1] for k, text in enumerate(texts) if (found := _THREE_PLACES.fullmatch(text))
    }
    if len(set(marks.values())) > 1 and not any("." in text and "," in text for text in texts):
        unclear = [k for k, mark in marks.items() if mark != decimal]
        refuse(unclear, "could have a decimal mark or a thousands mark")
    values = np.array([*numbers, None], dtype=float)[codes]
    return pd.Series(values, index=cells.index, name=cells.name)


def _dates(texts: list[str]) -> "pd.Series[pd.Timestamp] | None":
    """The texts as dates, if most are, and if it is plain which part is the month."""
    if 2 * sum(bool(_DATE.match(text)) for text in texts) <= len(texts):
        return None
    cells = pd.Series(texts)
    readings = (pd.to_datetime(cells, format=f, errors="coerce", utc=True) for f in _DATE_FORMATS)
    *_, rival, best = sorted(readings, key=pd.Series.count)
    return best.dt.tz_localize(None) if best.count() > max(rival.count(), len(texts) / 2) else None


def _strays(texts: list[str], unread: Iterable[bool]) -> list[int]:
    """Of the texts that could not be read, those that don't say that they are missing."""
    return [
        k
        for k in compress(range(len(texts)), unread)
        if texts[k].lower() not in _MISSING_AMONG_NUMBERS
    ]


def _meant_as_numbers(texts: list[str], words: list[int], codes: Any) -> bool:
    """Whether these are numbers with `words` among them, and not labels or a scale: 1, 2, 3+."""
    counts = np.bincount(codes + 1, minlength=1)[1:]
    others = set(range(len(texts))).difference(words)
    numeric = [k for k in others if texts[k].lower() not in _MISSING_AMONG_NUMBERS]
    quantities = sum(bool(_QUANTITY.fullmatch(texts[k])) for k in words)
    if len(numeric) + quantities > max(MAX_CODES, len(words) - quantities):
        return True
    if len(numeric) >= len(words) and any(re.search("[.,][0-9]*[1-9]", texts[k]) for k in numeric):
        return True  # codes are whole
    if all(counts[k] > 1 and _SCALE_END.match(texts[k]) for k in words):
        return False
    rows = counts[numeric].sum()
    return bool(rows > counts[words].sum() or 2 * rows >= counts.sum())


def finite(cells: "pd.Series[Any]") -> NDArray[np.float64]:
    """Numbers or times as floats, with NaN where they are missing. Infinity is an error."""
    if cells.dtype.kind in "mM":
        cells = (cells - cells.min()).dt.total_seconds()
    values = cells.to_numpy(dtype=float, na_value=np.nan)
    if (infinite := np.isinf(values)).any():
        raise IndepError(
            f"{cell_name(cells, int(infinite.argmax()))}: the value is infinite; "
            "correct it, or leave it empty if it is missing"
        )
    return values


def is_text(cells: "pd.Series[Any]") -> bool:
    """Whether the column's type leaves open what it holds."""
    return cells.dtype.kind not in "biufmM" and not is_categorical(cells)


def is_categorical(cells: "pd.Series[Any]") -> bool:
    return isinstance(cells.dtype, pd.CategoricalDtype)


def cell_name(cells: "pd.Series[Any]", row: int) -> str:
    """Such as `column 'age', row 7`. A file's reader names its index `line`."""
    return f"column {cells.name!r}, {cells.index.name or 'row'} {cells.index[row]}"
