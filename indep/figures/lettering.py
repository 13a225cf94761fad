"""Text with names in it, measured from a table so that no size depends on the installed fonts.

A phrase is a string in which `named` marks each name. A name that is a symbol, such as `x_1` or
`alpha`, is set as mathematics; everything else comes out as typed.
"""

import re
import unicodedata
from typing import Literal, NamedTuple

from indep.core import latex, words
from indep.core.phrases import Phrase, Text

SCRIPT_SIZE = 0.7
LINE_HEIGHT = 1.25

_NAME = re.compile("\x02(.*?)\x03")
_WORD = re.compile("(?:\x02.*?\x03|[^ \n])+")

# Advance widths in hundredths of an em. These are DejaVu's, as wide as common fonts get.
_WIDTHS = {
    "sans": {
        28: "'ijl", 32: " ,.IJ·", 36: "-/:;\\f|", 40: "!()[]rt", 52: '"*?_`sz', 60: "LcFPTYkovxy",
        64: "$0123456789ESabdeghnpqu{}", 72: "ABKVXZCRU", 80: "DHN&GOQ", 88: "#+<=>^w~→←↔✗×−≤M⊥",
    },
    "serif": {
        32: "' ,.ijl·", 36: "-/:;\\f|", 40: "!()IJ[]t", 48: '"r', 52: "*_`sz", 56: "?cvxy",
        60: "aeko", 64: "$0123456789bdghnpqu{}", 72: "LPSTYAEFVXZ", 80: "BCKRDG",
        88: "#+<=>OQU^~→←↔×−≤&HNw", 96: "%m⊥",
    },
}  # fmt: skip
_EMS = {
    font: {char: width / 100 for width, chars in table.items() for char in chars}
    for font, table in _WIDTHS.items()
}


class Run(NamedTuple):
    text: str
    kind: Literal["plain", "letter", "below", "above"]


def plain(text: object) -> str:
    """Anyone's text as a phrase. What a terminal or XML could not hold is spelled out."""
    return re.sub("[\ufffe\uffff]", lambda m: f"\\u{ord(m[0]):x}", words.printable(str(text)))


def named(text: object) -> str:
    return f"\x02{plain(text)}\x03"


def written(text: str) -> str:
    """A user's title or caption as a phrase. It may have several lines, and symbols as `$x_1$`."""
    lines = "\n".join(map(plain, text.splitlines()))
    return re.sub(r"\$([^$]+)\$", lambda m: named(m[1]) if latex.symbol(m[1]) else m[0], lines)


def marked(text: Text) -> str:
    return Phrase(text).render(lambda s: re.sub("[^\n\x02\x03]+", lambda m: plain(m[0]), s), named)


def lines(text: Text) -> list[str]:
    return marked(text).split("\n")


def unmarked(phrase: str) -> str:
    return _NAME.sub(r"\1", phrase)


def split(phrase: str) -> list[tuple[str, bool]]:
    """The stretches of a phrase, each with whether it is a name."""
    return [(text, k % 2 == 1) for k, text in enumerate(_NAME.split(phrase))]


def parts(phrase: str) -> list[tuple[str, bool]]:
    """The stretches of a phrase, each with whether it is a symbol."""
    found: list[tuple[str, bool]] = []
    for text, is_name in split(phrase):
        is_symbol = is_name and latex.symbol(text) is not None
        if found and not is_symbol and not found[-1][1]:
            text = found.pop()[0] + text
        if text:
            found.append((text, is_symbol))
    return found


def runs(phrase: str) -> list[Run]:
    """A line in stretches of one face and size."""
    found = []
    for text, is_symbol in parts(phrase):
        if is_symbol and (symbol := latex.symbol(text)):
            letter, below, above = symbol
            found += [Run(letter, "letter"), Run(below, "below"), Run(above, "above")]
        else:
            found.append(Run(text, "plain"))
    return [run for run in found if run.text]


def _ems(char: str, font: str) -> float:
    if unicodedata.combining(char):
        return 0
    base = unicodedata.normalize("NFD", char)[0]
    narrow = base.islower() and base not in "mwæœжмфшщыюљњ"
    return _EMS[font].get(base, 0.74 if narrow else 1.05)


def width(phrase: Text, font: str, size: float) -> float:
    """The width of one line, with a little to spare for hinting."""
    ems = sum(
        sum(_ems(char, font) for char in text) * (SCRIPT_SIZE if kind in ("below", "above") else 1)
        for text, kind in runs(marked(phrase))
    )
    return ems * size * 1.03


def wrap(phrase: Text, font: str, size: float, limit: float) -> list[str]:
    """Lines of about equal length, broken at spaces but never inside a name."""
    lines = []
    for paragraph in marked(phrase).split("\n"):
        whole = width(paragraph, font, size)
        if whole <= limit:
            lines.append(paragraph)
            continue
        even = whole / -(-whole // limit)
        line, *rest = _WORD.findall(paragraph) or [""]
        for word in rest:
            if width(line, font, size) >= even or width(f"{line} {word}", font, size) > limit:
                lines.append(line)
                line = word
            else:
                line += f" {word}"
        lines.append(line)
    return lines
