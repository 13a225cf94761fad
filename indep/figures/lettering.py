"""Phrases set in lines, measured from a table so that no size depends on the installed fonts.

A name that is a symbol, such as `x_1` or `alpha`, or has `$` signs, is set as mathematics.
Everything else comes out as typed.
"""

import math
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from indep.core import latex, words
from indep.core.formulas import Formula, Fraction, Row, Scripts, Symbol
from indep.core.phrases import Name, Phrase, Text, join

SCRIPT_SIZE = 0.7
LINE_HEIGHT = 1.25
THIN = "\u2009"

# Advance widths in hundredths of an em. These are DejaVu's, as wide as common fonts get.
_WIDTHS = {
    "sans": {
        20: THIN, 28: "'ijl′", 32: " \xa0,.IJ·", 36: "-/:;\\f|ι", 40: "!()[]rt", 50: "_ˆ˜¯˙¨ˇ",
        52: '"*?`sz', 60: "LcFPTYkovxyγεζκλνξπτυχ", 64: "$0123456789ESabdeghnpqu{}βδηθμρσϵ",
        68: "αφψϕ", 72: "ABKVXZCRU", 80: "DHN&GOQ", 88: "#+<=>^w~→←↔✗×−≤M⊥ω∗",
    },
    "serif": {
        20: THIN, 28: "′", 32: "' \xa0,.ijl·", 36: "-/:;\\f|", 40: "!()IJ[]tι", 48: '"r',
        50: "_ˆ˜¯˙¨ˇ", 52: "*`sz", 56: "?cvxyεζξτϵ", 60: "aekoβγδηθρ",
        64: "$0123456789bdghnpqu{}λνυχ", 68: "ακμπσϕ∗", 72: "LPSTYAEFVXZφ", 80: "BCKRDGψ",
        88: "#+<=>OQU^~→←↔×−≤&HNwω", 96: "%m⊥",
    },
}  # fmt: skip
_EMS = {
    font: {char: width / 100 for width, chars in table.items() for char in chars}
    for font, table in _WIDTHS.items()
}
_BOLD = 1.12  # how much wider it runs
_SPARE = 1.03  # for hinting
# Heights of baselines, in ems of the surrounding text.
_SUBSCRIPT, _SUPERSCRIPT, _NUMERATOR, _DENOMINATOR, _BAR = -0.22, 0.36, 0.45, -0.38, 0.46
_ASCENDER = 0.22
_SHORT = "acegmnopqrsuvwxyzαγεϵηικμνπρστυφχω"
# For each combining accent, a sign that stands alone, its size, and its height over a short letter.
_ACCENTS = {
    **{
        k: (sign, 1.0, 0.0)
        for k, sign in zip("\u0302\u0303\u0304\u0307\u0308\u030c", "ˆ˜¯˙¨ˇ", strict=True)
    },
    "\u0305": ("_", 1.25, 0.92),
    "\u20d7": ("→", 0.6, 0.5),
}


class Run(NamedTuple):
    """Text in one face. It starts `shift` from the end of the last run, at the height `rise`.

    Lengths are in ems of the line.
    """

    text: str
    italic: bool = False
    bold: bool = False
    size: float = 1
    rise: float = 0
    shift: float = 0

    def width(self, font: str) -> float:
        ems = sum(_ems(char, font) for char in self.text)
        return ems * self.size * (_BOLD if self.bold else 1)


def plain(text: object) -> str:
    """What a terminal or XML could not hold is spelled out."""
    return re.sub("[\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):x}", words.printable(str(text)))


def phrase_of(found: latex.Pieces) -> Phrase:
    """A phrase that can be broken at any space outside its formulas."""
    return Phrase(*(plain(piece) if isinstance(piece, str) else Name(piece) for piece in found))


def written(text: str) -> Phrase:
    """A user's title, caption or edge label. It may have several lines."""
    return join("\n", (phrase_of(latex.between_dollars(line)) for line in text.splitlines()))


def split(text: Text, separator: str = "\n") -> list[Phrase]:
    """Like `str.split`, but never inside a name."""
    found: list[list[str | Name]] = [[]]
    for part in Phrase(text).parts:
        first, *rest = part.split(separator) if isinstance(part, str) else [part]
        found[-1].append(first)
        found += ([each] for each in rest)
    return [Phrase(*parts) for parts in found]


def pieces(text: Text) -> latex.Pieces:
    """One line as stretches of text, and formulas."""
    found: list[str | Formula] = []
    for piece in (piece for part in Phrase(text).parts for piece in _pieces(part)):
        if isinstance(piece, str) and found and isinstance(found[-1], str):
            found[-1] += piece
        else:
            found.append(piece)
    return tuple(found)


def _pieces(part: str | Name) -> latex.Pieces:
    if isinstance(part, str):
        return (plain(part),)
    return (part.node,) if isinstance(part.node, Formula) else _name_pieces(str(part.node))


@lru_cache(4096)
def _name_pieces(text: str) -> latex.Pieces:
    found = latex.pieces(plain(text))
    # Between left-to-right marks, Hebrew and Arabic names can't turn a collider into a fork.
    if any(unicodedata.bidirectional(char) in ("R", "AL", "AN") for char in text):
        return "\u200e", *found, "\u200e"
    return found


def as_string(text: Text) -> str:
    """For a screen reader."""
    said = " ".join("".join(run.text for run in runs(line, "sans")) for line in split(text))
    return said.replace(THIN, "")


def runs(text: Text, font: str) -> list[Run]:
    """A line in stretches of one face, size and height."""
    found: list[Run] = []
    for piece in pieces(text):
        for run in [Run(piece)] if isinstance(piece, str) else _set(piece.row, font, 1, 0):
            if found and not run.shift and found[-1][1:5] == run[1:5]:
                found[-1] = found[-1]._replace(text=found[-1].text + run.text)
            else:
                found.append(run)
    return found


def _set(row: Row, font: str, size: float, rise: float) -> Iterator[Run]:
    """Of two things that are stacked, the wider comes last, so that the line goes on after it."""
    small = max(size * SCRIPT_SIZE, 0.5)

    def at(part: Row, height: float) -> list[Run]:
        return list(_set(part, font, small, rise + height * size))

    for k, item in enumerate(row):
        match item:
            case Symbol(text, italic, bold, spaced):
                gap = THIN if size == 1 and k else ""
                before = row[k - 1]
                if spaced and not (isinstance(before, Symbol) and before.text in "(=,"):
                    text = gap + text + gap
                elif text == "," or (text.isalpha() and len(text) > 1 and k + 1 < len(row)):
                    text += THIN if size == 1 else ""
                yield from _accented(Run(text, italic, bold, size, rise), font)
            case Scripts(below, above):
                stack = at(below, _SUBSCRIPT - 0.06 * bool(above)), at(above, _SUPERSCRIPT)
                if all(run.text == "′" for run in stack[1]):  # a font's prime is raised already
                    stack = stack[0], [Run("′" * len(above), size=size, rise=rise)] if above else []
                first, last = sorted(stack, key=lambda each: _width(each, font))
                yield from first + _shifted(last, -_width(first, font))
            case Fraction(above, below):
                top, bottom = at(above, _NUMERATOR), at(below, _DENOMINATOR)
                a, b, dash = _width(top, font), _width(bottom, font), small * _ems("_", font)
                bar = Run("_" * math.ceil(max(a, b) / dash), size=small, rise=rise + _BAR * size)
                length = bar.width(font)
                yield from _shifted(top, (length - a) / 2) + _shifted(bottom, -(a + b) / 2)
                yield bar._replace(shift=-(length + b) / 2)


def _accented(run: Run, font: str) -> list[Run]:
    """Fonts put a combining accent right through a tall Greek letter, so it is set by itself."""
    composed = unicodedata.normalize("NFC", run.text)
    if not (accents := [_ACCENTS[char] for char in run.text if char in _ACCENTS]):
        return [run]
    if composed[0].isalpha() and len(composed) == 1 and "LATIN" in unicodedata.name(composed):
        return [run._replace(text=composed)]
    base = run._replace(text="".join(char for char in run.text if char not in _ACCENTS))
    tall = not set(base.text) <= set(_SHORT)
    lean = (0.16 if tall else 0.1) * run.size if run.italic else 0
    found, at = [], 0.0
    for k, (sign, size, lift) in enumerate(accents):
        lift += _ASCENDER * (k + tall)
        accent = Run(sign, size=size * run.size, rise=run.rise + lift * run.size)
        start = (base.width(font) - accent.width(font)) / 2 + lean
        found.append(accent._replace(shift=start - at))
        at = start + accent.width(font)
    return [*found, base._replace(shift=-at)]


def _shifted(stretch: list[Run], by: float) -> list[Run]:
    return [run._replace(shift=run.shift + by) for run in stretch[:1]] + stretch[1:]


def _width(stretch: list[Run], font: str) -> float:
    return sum(run.shift + run.width(font) for run in stretch)


@lru_cache(4096)
def _ems(char: str, font: str) -> float:
    if unicodedata.combining(char) or char == "\u200e":
        return 0
    base = unicodedata.normalize("NFD", char)[0]
    narrow = base.islower() and base not in "mwæœжмфшщыюљњ"
    return _EMS[font].get(base, 0.74 if narrow else 1.05)


@lru_cache(4096)
def width(text: Text, font: str, size: float) -> float:
    """The width of one line."""
    return _width(runs(text, font), font) * size * _SPARE


def wrap(text: Text, font: str, size: float, limit: float) -> list[Phrase]:
    """Lines of about equal length, broken at spaces but never inside a name."""
    lines = []
    for paragraph in split(text):
        whole = width(paragraph, font, size)
        if whole <= limit:
            lines.append(paragraph)
            continue
        even = whole / math.ceil(whole / limit)
        line, *rest = [word for word in split(paragraph, " ") if word] or [Phrase()]
        for word in rest:
            if width(line, font, size) >= even or width(line + " " + word, font, size) > limit:
                lines.append(line)
                line = word
            else:
                line += " " + word
        lines.append(line)
    return lines
