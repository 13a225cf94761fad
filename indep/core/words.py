"""Names, lists and tables as plain text. A name is quoted where it would not read back bare."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from functools import cache
from typing import TypeVar
from unicodedata import east_asian_width, normalize

from indep.core import indices

T = TypeVar("T")

# A name that needs no quotes, in arrow text and in claims: x_{ij}, ANXA2.8, take-home, Y'.
# \w leaves out accents, and the vowel signs of Hebrew, Arabic, Indic scripts, Thai and kana.
_SIGNS = r"\u0300-\u036f\u05b0-\u05bd\u05c1\u05c2\u064b-\u065f\u0900-\u0eff\u3099\u309a"
_LETTER = rf"(?!_\|{{1,2}}_)(?:_\{{[\w,+-]+\}}|[\w.{_SIGNS}])"
BARE = rf"(?:{_LETTER})(?>(?:{_LETTER}|['′*]|-(?=[\w.]))*)"
QUOTED = r"""(?:"(?>(?:[^"\\]++|\\[\s\S])*)"|'[^'\n]*'|“[^”\n]*”|‘[^’\n]*’)"""
# In C# -> D and item#1 the sign belongs to a name. Taken for a comment, it would hide the rest.
COMMENT = r"(?!(?<=\w)#(?:\d|\s*+\Z|[^\S\n]*+\n|\w*+[^\S\n]*+[^\w\s]))#[^\n]*"

_ESCAPE = re.compile(r"""\\(?:(["\\])|u([0-9a-fA-F]{4})|\r?\n)""")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def plain_lines(text: str) -> str:
    """`text` with the line ends of every system, and of word processors, as newlines."""
    return re.sub("\r\n?|[\v\f\u2028\u2029]", "\n", text)


def composed(text: str) -> str:
    """`text` with each accented letter in one spelling, as both look the same."""
    return normalize("NFC", text)


def in_order(items: Iterable[T]) -> Iterable[T]:
    """A set has no order of declaration, so it is sorted, x2 before x10. Others pass as is."""
    return sorted(items, key=_natural) if isinstance(items, set | frozenset) else items


def _natural(item: object) -> str:
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), str(item)) + repr(item)


def printable(text: str) -> str:
    """`text` with control characters spelled out, so that it can't steer a terminal."""
    return _UNPRINTABLE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def quote(text: str) -> str:
    """`text` in double quotes, as `unquote` reads it."""
    return '"' + printable(text.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def unquote(token: str) -> str:
    """The text of a `QUOTED` token. Other backslashes stay, as in `"\\alpha"`."""
    if token[0] != '"':
        return token[1:-1]
    return _ESCAPE.sub(lambda m: chr(int(m[2], 16)) if m[2] else m[1] or "", token[1:-1])


@cache
def _is_bare() -> Callable[[str], re.Match[str] | None]:
    words = r"(?!(?i:not|given|o-o)\Z|\u0338)"
    return re.compile(rf"{words}{BARE}(?<!\.)({indices.INDEX})?").fullmatch


def name(node: Hashable) -> str:
    """A node as it is written in a claim or in arrow text."""
    text = str(node)
    if text.isascii() and text.isidentifier():  # the usual case, told without a search
        return quote(text) if text.lower() in ("not", "given") else text
    bare = _is_bare()(text)
    return text if bare and (not bare[1] or text == indices.canonical(text)) else quote(text)


def names(nodes: Iterable[Hashable], limit: int | None = None) -> str:
    """`A, B, C`, or past the limit `A, B and 7 more`."""
    shown, rest = first(nodes, limit)
    return ", ".join(map(name, shown)) + (f" {more(rest)}" if rest else "")


def first(items: Iterable[T], limit: int | None) -> tuple[list[T], int]:
    """The items to show, and how many are left out. Two take no more room than saying so would."""
    items = list(items)
    if limit is None or len(items) <= limit + 2:
        return items, 0
    return items[:limit], len(items) - limit


def more(rest: int, noun: str = "") -> str:
    """`and 7 more`, `and 7 more rows`."""
    return f"and {count(rest, f'more {noun}')}" if noun else f"and {rest:,} more"


def literals(nodes: Sequence[Hashable], limit: int = 8) -> str:
    """Nodes as Python writes them, for an error in which 1 must not look like "1"."""
    shown, rest = first(nodes, limit)
    return ", ".join(map(repr, shown)) + (f" {more(rest)}" if rest else "")


def ambiguous(nodes: Collection[Hashable]) -> frozenset[str]:
    """The strings among `nodes` that another of them is printed as, like "1" beside 1."""
    strings = frozenset(node for node in nodes if isinstance(node, str))
    return strings and strings.intersection(str(node) for node in nodes if node not in strings)


def braced(nodes: Iterable[Hashable]) -> str:
    """A set of nodes, which shows even when it is empty."""
    return "{" + names(nodes) + "}"


def count(number: int, noun: str, plural: str | None = None) -> str:
    """`1 node`, `2,000 nodes`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def columns(rows: Iterable[Sequence[str]], indent: str = "  ") -> list[str]:
    """The lines of a table with its columns aligned."""
    rows = list(rows)
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    return [
        indent
        + "  ".join(
            cell + " " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in rows
    ]


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return len(text) + sum(east_asian_width(c) in "WF" for c in text) - text.count("\u200e")
