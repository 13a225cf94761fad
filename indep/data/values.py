"""A column of text as people type it, turned into numbers, dates or labels."""

import re
from collections.abc import Iterable
from itertools import compress
from typing import Any, NoReturn
from unicodedata import normalize

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from indep.core.cells import unguarded
from indep.errors import IndepError

MAX_CODES = 10  # whole numbers with this many values or fewer stand for categories

MISSING = frozenset(
    {"", "NA", "N/A", "n/a", "N.A.", "n.a.", "#N/A", "<NA>", "NaN", "nan", "NAN", "NaT"}
    | {"NULL", "null", "\\N", "?", "."}
)
# Among labels these may be meant: "None" is a fine amount of damage, and "-" a test result.
_MISSING_AMONG_NUMBERS = frozenset(
    {word.lower() for word in MISSING} | {"none", "missing", "-", "--", "–", "—"}
)
# Case does not count in a word. It may in a code, as in the genotypes Aa and aa.
_WORD = re.compile(r"(?i)no\Z|(?!(?:(.)\1)+\Z).*[^\W\d_]{3}")
_ORNAMENT = re.compile(r"\A[$€£¥]\s?|(?<=\A-)[$€£¥]|\s?[$€£¥%]\Z|\A'(?=[-\d])")
_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(?:(?:[0-9]+|[1-9][0-9]{{0,2}}(?:[{group}'’\s][0-9]{{3}})+)(?:[{decimal}][0-9]*)?"
        rf"|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?|[+-]?(?i:inf(?:inity)?)"
    )
    for decimal, group in (".,", ",.")
}
_QUANTITY = re.compile(r"[<>≤≥~]?=? ?[-−]?[0-9][0-9.,]*+[^0-9]*")  # 12.5 kg
_SCALE_END = re.compile(r"(?i)(?:[<>≤≥]=?|(?:more|less|fewer) than|over|under)? ?[0-9]")  # 3+
_DATE = re.compile(r"[0-9]{1,4}([-/. ])\w{1,3}\1[0-9]{1,4}")
_DATE_FORMATS = ("ISO8601", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d %b %Y", "%d-%b-%Y")
_GROUPING = {".": re.compile(r"[,'’\s]"), ",": re.compile(r"[.'’\s]")}


def number(text: str, decimal: str = ".") -> float | None:
    """The number in a cell, with this decimal mark, or None.

    >>> number("1,234.5"), number("−1.234,5 €", ","), number("1,5")
    (1234.5, -1234.5, None)
    """
    text = _ORNAMENT.sub("", text.replace("−", "-"))
    if not _NUMBER[decimal].fullmatch(text):
        return None
    return float(_GROUPING[decimal].sub("", text).replace(",", "."))


def labels(cells: "pd.Series[Any]") -> "pd.Series[Any]":
    """The cells as categories, without the spaces around them, and missing where they say so."""
    try:
        codes, found = pd.factorize(cells)
    except TypeError as error:
        raise IndepError(f"column {cells.name!r} must hold numbers or labels: {error}") from None
    texts = [_plain(cell) for cell in found.tolist()]
    usual: dict[str, str] = {}
    for k in np.argsort(-np.bincount(codes + 1, minlength=1)[1:], kind="stable").tolist():
        if texts[k] not in MISSING and _WORD.match(texts[k]):
            texts[k] = usual.setdefault(texts[k].casefold(), texts[k])
    place = {text: k for k, text in enumerate(sorted(set(texts) - MISSING))}
    recoded = np.array([*(place.get(text, -1) for text in texts), -1])[codes]
    values = pd.Categorical.from_codes(recoded, pd.Index(list(place), dtype=str), validate=False)
    return pd.Series(values, index=cells.index, name=cells.name)


def _plain(cell: object) -> str:
    if not isinstance(cell, float):
        return normalize("NFC", unguarded(" ".join(str(cell).split())))
    text = str(cell).removesuffix(".0")
    return text + "0" * (text[-4:-3] == ".")  # a true 1.234 must not pass for a thousand


def interpret(
    cells: "pd.Series[Any]", decimal: str = ".", *, numeric: bool = False
) -> "pd.Series[Any]":
    """Numbers if the cells are meant as numbers, or said to be `numeric`; else dates or categories.

    A word among numbers or dates is an error that names the cell.
    """
    column = labels(cells)
    texts, codes = column.cat.categories.tolist(), column.cat.codes.to_numpy()
    counts = np.bincount(codes + 1, minlength=1)[1:]
    if not numeric and (dates := _dates(texts)) is not None:
        if strays := _strays(texts, dates.isna()):
            _refuse(cells, codes, strays, "is not a date like the rest", texts)
        return pd.Series(dates.array.take(codes, allow_fill=True), cells.index, name=cells.name)

    other = "," if decimal == "." else "."
    numbers = [number(text, decimal) for text in texts]
    rivals = [
        number(t, other) if other in t or decimal in t else n
        for t, n in zip(texts, numbers, strict=True)
    ]
    strays, rival_strays = (_strays(texts, (n is None for n in ns)) for ns in (numbers, rivals))
    marked = sum(
        count for count, text in zip(counts, texts, strict=True) if other in text or decimal in text
    )
    if counts[rival_strays].sum() < counts[strays].sum() > marked / 2:  # typed the other way
        decimal, other, numbers, strays = other, decimal, rivals, rival_strays

    if strays:
        words = [k for k in strays if rivals[k] is None]
        if not numeric and words and not _meant_as_numbers(texts, words, counts):
            return column
        plain = not numeric and any(n is not None for n in numbers)
        _refuse(cells, codes, strays, "is not a number" + " like the rest" * plain, texts)
    # Beside 0.802, a 1,802 is as likely a slip as a thousand.
    shapes = {mark: re.compile(rf"[+-]?[0-9]{{1,3}}[{mark}][0-9]{{3}}").fullmatch for mark in ".,"}
    unclear = [k for k, text in enumerate(texts) if shapes[other](text)]
    settled = any("." in text and "," in text for text in texts)
    if unclear and not settled and any(map(shapes[decimal], texts)):
        _refuse(cells, codes, unclear, "could have a decimal mark or a thousands mark", texts)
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


def _meant_as_numbers(texts: list[str], words: list[int], counts: Any) -> bool:
    """Whether these are numbers with `words` among them, and not labels or a scale: 1, 2, 3+."""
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


def _refuse(
    cells: "pd.Series[Any]", codes: Any, bad: list[int], cause: str, texts: list[str]
) -> NoReturn:
    row = int(np.isin(codes, bad).argmax())
    raise IndepError(
        f"{cell_name(cells, row)}: {texts[codes[row]][:60]!r} {cause}; correct it, "
        "leave it empty if it is missing, or declare the column categorical"
    )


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
