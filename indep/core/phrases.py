"""Words with node names in them, kept as names so that each view can set them its own way."""

import re
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import NamedTuple, TypeAlias

from indep.core import words

_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


class Name(NamedTuple):
    node: Hashable


class Phrase:
    """A run of words and names. `+` joins it to other phrases and to strings.

    >>> said = name("wet grass") + " is caused by " + names(["rain", "hose"])
    >>> print(said)
    "wet grass" is caused by rain, hose
    >>> said.render(str.upper, lambda node: f"<{node}>")
    '<wet grass> IS CAUSED BY <rain>, <hose>'
    """

    __slots__ = ("parts",)
    parts: tuple[str | Name, ...]

    def __init__(self, *parts: "Text | Name"):
        flat: list[str | Name] = []
        for part in parts:
            if isinstance(part, Phrase):
                flat += part.parts
            elif part:
                flat.append(part)
        self.parts = tuple(flat)

    def render(self, prose: Callable[[str], str], node: Callable[[Hashable], str]) -> str:
        """The phrase with its words set by `prose` and its names by `node`."""
        return "".join([prose(p) if isinstance(p, str) else node(p.node) for p in self.parts])

    def __str__(self) -> str:
        return self.render(str, _in_reading_order)

    def __repr__(self) -> str:
        return f"Phrase({', '.join(map(repr, self.parts))})"

    def __add__(self, other: "Text") -> "Phrase":
        return Phrase(self, other)

    def __radd__(self, other: str) -> "Phrase":
        return Phrase(other, self)

    def __eq__(self, other: object) -> bool:
        return self.parts == other.parts if isinstance(other, Phrase) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.parts)

    def __bool__(self) -> bool:
        return bool(self.parts)


Text: TypeAlias = Phrase | str


def _in_reading_order(node: Hashable) -> str:
    """Between left-to-right marks, Hebrew and Arabic names can't turn a collider into a fork."""
    text = words.name(node)
    return text if text.isascii() or not _RIGHT_TO_LEFT.search(text) else f"\u200e{text}\u200e"


def name(node: Hashable) -> Phrase:
    return Phrase(Name(node))


def join(separator: str, texts: Iterable[Text | Name]) -> Phrase:
    return Phrase(*[part for text in texts for part in (separator, text)][1:])


def names(nodes: Iterable[Hashable], limit: int | None = None) -> Phrase:
    """`A, B, C`, or past the limit `A, B and 7 more`."""
    shown, rest = words.first(nodes, limit)
    parts: list[str | Name] = [", "] * (2 * len(shown) - 1)
    parts[::2] = map(Name, shown)
    listed = Phrase()
    listed.parts = (*parts, f" {words.more(rest)}") if rest else tuple(parts)
    return listed


def braced(nodes: Iterable[Hashable]) -> Phrase:
    """A set of nodes, which shows even when it is empty."""
    return Phrase("{", names(nodes), "}")


def children(nodes: Sequence[Hashable]) -> Phrase:
    """`the child A`, `the children A, B`."""
    return ("the child " if len(nodes) == 1 else "the children ") + names(nodes, 8)
